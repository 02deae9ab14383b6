package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	maxFile  = 1 << 20 // bytes
	maxSteps = 256     // through links and missing folders; links can form a loop
)

// File is what is now at the path that a request would change.
type File struct {
	Text    string
	Missing bool
	Target  string // where the path leads, if it goes through a link
	Unknown string // why the text is not known, as the end of a sentence that starts with "The file"
}

// ReadFile reads a regular file of a modest size, and says why it did not read any other.
func ReadFile(path string) File {
	// Windows would log in to whichever server the path names, before the user has allowed anything.
	onNetwork := strings.HasPrefix(filepath.ToSlash(path), "//") || strings.HasPrefix(path, `\`)
	if onNetwork || !filepath.IsAbs(path) {
		return File{Unknown: "is not named by a full path on this machine"}
	}
	file := read(path)
	if target := resolve(path); target != filepath.Clean(path) {
		file.Target = target
	}
	return file
}

func read(path string) File {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{Missing: true}
	case err != nil:
		return unreadable(err)
	case !info.Mode().IsRegular():
		return File{Unknown: "is not a regular file"}
	case info.Size() > maxFile:
		return File{Unknown: fmt.Sprintf("is larger than %d MiB", maxFile>>20)}
	}
	// The flag keeps a pipe that has just taken the file's place from blocking.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return unreadable(err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, info.Size()))
	if err != nil {
		return unreadable(err)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return File{Unknown: "is binary or UTF-16"}
	}
	return File{Text: string(data)}
}

func unreadable(err error) File {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return File{Unknown: fmt.Sprintf("cannot be read (%v)", err)}
}

// resolve follows the links in a path, also where the file or its folders do not exist yet.
func resolve(path string) string {
	var missing string // the end of the path, which does not exist
	for range maxSteps {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(target, missing)
		}
		target, err := os.Readlink(path)
		switch {
		case err != nil:
			missing = filepath.Join(filepath.Base(path), missing)
			path = filepath.Dir(path)
		case filepath.IsAbs(target):
			path = target
		default:
			dir, _ := filepath.EvalSymlinks(filepath.Dir(path)) // it exists, since it holds the link
			path = filepath.Join(dir, target)
		}
	}
	return filepath.Join(path, missing)
}
