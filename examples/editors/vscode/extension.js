const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration("limn").get("path");
  const contracts = [{ language: "limn" }];
  const documentSelector = [...contracts, { language: "markdown", scheme: "file" }];
  client = new LanguageClient("limn", "limn", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
    // limn formats only contracts, so it must not compete with a Markdown formatter.
    const formatting = client.getFeature("textDocument/formatting");
    formatting.clear();
    formatting.register({ id: "contracts", registerOptions: { documentSelector: contracts } });
  } catch (error) {
    vscode.window.showErrorMessage(`Cannot start "${command} lsp" (${error.message ?? error}). Install limn, or set limn.path.`);
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
