package hookfile

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do: the draft inherits its folder's access list.
func keepOwner(*os.File, fs.FileInfo) {}
