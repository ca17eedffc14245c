const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration("limn").get("path");
  client = new LanguageClient("limn", "limn", { command, args: ["lsp"] }, { documentSelector: [{ language: "limn" }] });
  try {
    await client.start();
  } catch (error) {
    vscode.window.showErrorMessage(`Cannot start "${command} lsp" (${error.message ?? error}). Install limn, or set limn.path.`);
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
