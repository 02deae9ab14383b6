//go:build unix

package page

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReadFileFollowsLinksAndLeavesPipesAlone(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	in := func(name string) string { return filepath.Join(dir, name) }
	err = errors.Join(err,
		os.Mkdir(in("real"), 0o700),
		os.WriteFile(in("real/text"), []byte("a\n"), 0o600),
		os.Symlink("real/text", in("link")),
		os.Symlink(in("real"), in("folder")),
		os.Symlink("folder/none", in("dangling")),
		os.Symlink("loop", in("loop")),
		syscall.Mkfifo(in("pipe"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]File{
		"real/text":      {Text: "a\n"},
		"link":           {Text: "a\n", Target: in("real/text")},
		"folder/new/one": {Missing: true, Target: in("real/new/one")},
		"dangling":       {Missing: true, Target: in("real/none")},
		"loop":           {Unknown: "cannot be read (too many levels of symbolic links)"},
		"pipe":           {Unknown: "is not a regular file"},
	} {
		if got := ReadFile(in(name)); got != want {
			t.Errorf("ReadFile(%q) = %+v, want %+v", name, got, want)
		}
	}
}
