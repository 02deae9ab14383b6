package config

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"beckon/internal/sound"
	"beckon/internal/sys/paths"
)

// Sound is written as a file's path, or as "none". The zero value is Beckon's own sound.
type Sound struct {
	File string // a full path
	None bool
}

// UnmarshalText refuses a file that cannot be played.
func (s *Sound) UnmarshalText(text []byte) error {
	typed := strings.TrimSpace(string(text))
	switch strings.ToLower(typed) {
	case "none", "off", "false", "":
		*s = Sound{None: true}
		return nil
	case "default", "true":
		*s = Sound{}
		return nil
	}
	if strings.ContainsFunc(typed, unicode.IsControl) { // TOML has read the \t of "C:\temp" as a tab
		return badValue(text, "is not a path: "+backslashAdvice)
	}
	file := fullPath(typed)
	if err := sound.Check(file); err != nil {
		return badValue(text, "cannot be played: "+err.Error())
	}
	*s = Sound{File: file}
	return nil
}

// fullPath takes ~ as the home folder, and starts any other short path from the folder of config.toml.
func fullPath(path string) string {
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); inHome {
		home, _ := os.UserHomeDir() // without one, the file is reported as missing
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(paths.Config()), path)
}
