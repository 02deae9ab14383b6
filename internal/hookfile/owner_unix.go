//go:build unix

package hookfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters under sudo, where the user would be locked out of their own settings.
// Anyone else may lack the right, and then owns the draft as they would after any editor's save.
func keepOwner(draft *os.File, original fs.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = draft.Chown(int(stat.Uid), int(stat.Gid))
	}
}
