// Package safefile changes a file all at once. It is public only because the
// command needs what the store has.
package safefile

import (
	"io/fs"

	"github.com/limn-lang/limn/contracts/internal/disk"
)

// Replace makes data the content of path, durably and with the given mode. A
// crash leaves the old content or the new. A symbolic link at path is followed.
func Replace(path string, data []byte, mode fs.FileMode) error {
	return disk.ReplaceAs(path, data, mode)
}

// ReplaceUnsynced is Replace for a private file that may be lost in a power cut. It does not wait for the disk.
func ReplaceUnsynced(path string, data []byte) error { return disk.ReplaceUnsynced(path, data) }

// Resolve returns the absolute path, free of symbolic links, of the file that
// Replace would change. The file need not exist.
func Resolve(path string) string { return disk.Physical(path) }
