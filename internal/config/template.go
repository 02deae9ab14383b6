package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// template has every key as a comment. Those of a table are written with a dot, so that each works by itself.
//
//go:embed template.toml
var template string

// CreateIfMissing writes a file that explains every key and sets none. It leaves an existing file alone.
func CreateIfMissing(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(template)) // only the user can read it: it may come to hold secrets
}
