package lsp

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"github.com/sourcegraph/jsonrpc2"
)

func (s *server) initialize(request *jsonrpc2.Request) (*initializeResult, error) {
	params, err := decode[initializeParams](request)
	if err != nil {
		return nil, err
	}
	s.watchEditor(params.ProcessID)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(params.WorkspaceFolders) == 0 {
		params.WorkspaceFolders = []folder{{params.RootURI}}
	}
	s.changeFolders(params.WorkspaceFolders, nil)
	s.client, s.phase = params.Capabilities, serving
	offered := capabilities{
		PositionEncoding: "utf-16",
		Sync:             syncOptions{OpenClose: true, Change: syncIncremental, Save: true},
		Completion:       completionOptions{TriggerCharacters: []string{":", "/"}},
		CodeAction:       codeActionOptions{[]string{kindQuickFix, kindFixAll}},
		Hover:            true,
		Definition:       true,
		DocumentSymbol:   true,
		Formatting:       true,
	}
	offered.Workspace.Folders.Supported, offered.Workspace.Folders.Notify = true, true
	if s.client.needsCommands() {
		offered.CodeAction, offered.Commands = s.client.Workspace.ApplyEdit, &commandOptions{[]string{commandApply}}
	}
	return &initializeResult{offered, serverInfo{"limn", s.Version}}, nil
}

// changeFolders affects the documents that are opened from now on. The caller holds s.mu.
func (s *server) changeFolders(added, removed []folder) {
	for _, f := range removed {
		s.folders = slices.DeleteFunc(s.folders, func(path string) bool { return path == pathOf(f.URI) })
	}
	for _, f := range added {
		if path := pathOf(f.URI); path != "" {
			s.folders = append(s.folders, path)
		}
	}
}

// watchEditor passes over a process that cannot be seen, as from inside a container.
func (s *server) watchEditor(pid int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.editor == 0 && pid > 0 && isRunning(pid) {
		s.editor = pid
	}
}

func (s *server) editorHasEnded() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.editor != 0 && !isRunning(s.editor)
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid) // on Windows, this is the test
	if err != nil {
		return errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
