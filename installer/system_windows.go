package installer

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"beckon/internal/agent"
	"beckon/internal/appfiles"
	"beckon/internal/hookfile"
)

// The copies whose names end in w open no console.
const (
	programSuffix = ".exe"
	appName       = "beckonw.exe"
)

// A Windows app gets the same PATH at login as a shell does.
var systemProgramFolders []string

func localAppData() string   { return cmp.Or(os.Getenv("LOCALAPPDATA"), inHome("AppData", "Local")) }
func recordDir() string      { return filepath.Join(localAppData(), "beckon") }
func programDir() string     { return filepath.Join(localAppData(), "Programs", "Beckon") }
func isPackaged(string) bool { return false }
func stillOurs(string) bool  { return true }

// usualFiles goes by name, since a user may have unpacked a release into the folder.
func usualFiles() []string {
	files := []string{shortcutPath()}
	entries, _ := os.ReadDir(programDir())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "beckon") {
			files = append(files, filepath.Join(programDir(), entry.Name()))
		}
	}
	return files
}

func (p programs) consoleHook() string    { return filepath.Join(p.dir, "beckon-hook.exe") }
func (p programs) windowlessHook() string { return filepath.Join(p.dir, "beckon-hookw.exe") }
func (p programs) hookPaths() []string    { return []string{p.consoleHook(), p.windowlessHook()} }

// handler names the hook by its full path: Windows has no one shell in which to look for it first.
// PowerShell has a console already, and does not wait for a program without one.
func (p programs) handler(a *agent.Agent) hookfile.Handler {
	return directHandler(a, p.windowlessHook(), p.consoleHook())
}

func (*job) linkPrograms(programs) error { return nil }

func programFiles(_ context.Context, p programs) ([]file, error) {
	files, err := p.copies()
	if err != nil {
		return nil, err
	}
	for _, pair := range [][2]string{{"beckon-hook.exe", p.windowlessHook()}, {"beckon.exe", p.app}} {
		data, err := os.ReadFile(filepath.Join(p.from, pair[0]))
		if err == nil {
			data, err = appfiles.WithoutConsole(data)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file{pair[1], data, 0o755})
	}
	return files, nil
}

// replaceFile moves a running program out of the way: Windows lets it be renamed, but not overwritten.
func replaceFile(draft, path string) error {
	if os.Rename(draft, path) == nil {
		return nil
	}
	aside, err := moveAside(path)
	if err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, os.Rename(aside, path))
	}
	return nil
}

func removeFile(path string) error {
	if os.Remove(path) == nil {
		return nil
	}
	_, err := moveAside(path)
	return err
}

// moveAside prefers the temporary folder, which Windows cleans. That fails if it is on another drive.
func moveAside(path string) (aside string, err error) {
	const prefix = "beckon-old-"
	for _, dir := range []string{os.TempDir(), filepath.Dir(path)} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), prefix) {
				_ = os.Remove(filepath.Join(dir, entry.Name())) // fails while it still runs
			}
		}
		aside = filepath.Join(dir, prefix+rand.Text())
		err = os.Rename(path, aside)
		if err == nil {
			break
		}
	}
	return aside, err
}

var plainPath = regexp.MustCompile(`^[\pL\pN_:\\.~-]+$`)

// shellWord leaves a plain path bare, which suits cmd as well as PowerShell.
func shellWord(program string) string {
	if plainPath.MatchString(program) {
		return program
	}
	return "& '" + strings.ReplaceAll(program, "'", "''") + "'"
}
