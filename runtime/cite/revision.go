package cite

import "strings"

// SplitRevision splits the name of a source that has the form git:REV:PATH. Any other is returned whole, as the path.
func SplitRevision(name string) (revision, path string, ok bool) {
	rest, ok := strings.CutPrefix(name, "git:")
	revision, path, _ = strings.Cut(rest, ":")
	// Neither "git: see the log: it says so" nor a git:// address is one.
	if !ok || revision == "" || path == "" || path[0] == ' ' || revision[0] == '/' || strings.Contains(revision, " ") {
		return "", name, false
	}
	return revision, path, true
}
