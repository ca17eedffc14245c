package host

import (
	"cmp"
	"path/filepath"
)

// Place says whose settings are meant.
type Place struct {
	Home    string
	Root    string // the project's
	Project bool   // the project's settings, not the user's
	OS      string // as in runtime.GOOS
	Getenv  func(name string) string
}

// Folder returns a host's folder in the project, or else the one that a
// variable names, or else its folder in the home.
func (p Place) Folder(inProject, variable, inHome string) string {
	switch {
	case p.Project:
		return filepath.Join(p.Root, inProject)
	case p.Getenv(variable) != "":
		return p.Getenv(variable)
	}
	return filepath.Join(p.Home, inHome)
}

// SharedSkills is the folder of skills that several hosts read.
func (p Place) SharedSkills() string { return filepath.Join(p.Folder("", "", ""), ".agents", "skills") }

// Settings describes what limn adds to a host. A part that the host lacks is zero.
type Settings struct {
	Hooks  HookSettings
	Server ServerSettings
	// StatusLine is the JSON file with the host's one slot for a status line.
	StatusLine string
	// Skills lists the folders in which the host finds skills. limn's goes in the first.
	Skills []string
	// Instructions lists the Markdown files that get a paragraph on how to use limn.
	Instructions []string
	OffSwitches  []Switch
	// AfterInstall is what the user must do before a new or changed hook runs.
	AfterInstall string
	// AfterUninstall is what the user should check if other hooks remain.
	AfterUninstall string
}

// HookSettings says how hooks are registered: under "hooks" in a JSON file, or by a plugin.
type HookSettings struct {
	File string
	// List starts with the three that limn cannot work without: Start, BeforeTool and ReplyEnd.
	List []Hook
	// Flat means that an event lists its handlers directly, and not in groups under a matcher.
	Flat bool
	// Header holds what the file needs beside its hooks.
	Header []Field
	// Handler returns the entry that runs limn. Its first field is the type, and its second a command line.
	Handler func(Commands, Hook) []Field
	// Plugin, if set, is the whole of File. limn's command line, as a JSON array, follows PluginCommand in it.
	Plugin string
}

// PluginCommand opens the line of a plugin that says how to run limn.
const PluginCommand = "const command = "

// Hook is an event that limn asks for.
type Hook struct {
	Event   string
	Moment  Moment
	Matcher string // the tools that it is for
	Timeout int    // in seconds, if the host allows less than usual
}

// Seconds is the hook's timeout. It is usually longer than limn's own deadline,
// so that limn is the one to tell the user what it did not check.
func (h Hook) Seconds() int { return cmp.Or(h.Timeout, 15) }

// Commands spells the hook's command line for each kind of shell. Each exits 0,
// even without limn: hosts take other codes for a refusal.
type Commands interface {
	// POSIX prints the notice if limn cannot be run. With a bare name, PowerShell 7 reads it too.
	POSIX() string
	PowerShell() string
	// Portable is for any shell, and leaves the notice to it. It is empty unless limn has a bare name.
	Portable() string
}

// Field is a member of a JSON object.
type Field struct {
	Name  string
	Value any // nil for one that limn may have written before, and that has to go
	// Default keeps a value that the user has changed.
	Default bool
}

// ServerSettings says how the MCP server is registered.
type ServerSettings struct {
	File string // JSON, unless it ends in .toml
	Key  string // of the object that holds the servers
	// Expands is what starts a variable in this file, if the host expands any.
	Expands string
	// NeedsRoot means that the host does not start the server in the project.
	NeedsRoot bool
	// Entry returns the server's members, if they are not just command and args.
	Entry func(program string, args []string) []Field
}

// Switch is a setting that keeps the host from running any hook.
type Switch struct {
	File string // JSON, unless it ends in .toml
	Key  []string
	Off  bool // the value that does so
}
