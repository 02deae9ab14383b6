//go:build unix

package installer

import (
	"os"
	"path/filepath"
	"syscall"

	"al.essio.dev/pkg/shellescape"
)

const programSuffix = ""

func programsIn(from, dir string) programs {
	hook := filepath.Join(dir, "beckon-hook")
	return programs{from: from, dir: dir, app: filepath.Join(dir, "beckon"), directHook: hook, shellHook: hook}
}

func commandDir() string { return inHome(".local", "bin") }

func commandLinks() []string {
	return []string{filepath.Join(commandDir(), "beckon"), filepath.Join(commandDir(), "beckon-hook")}
}

// offerCommand links the programs into the user's PATH, where those names are free.
func (j *job) offerCommand(p programs) error {
	if p.dir != programDir() || exists(commandLinks()[0]) {
		return nil
	}
	if !j.FromApp && !isProgram("beckon") && !onPath(commandDir()) {
		j.note("To type `beckon` anywhere, add %s to your PATH.", commandDir())
	}
	return j.step(added, "the command beckon to "+commandDir(), func() error {
		return each(commandLinks(), func(link string) error {
			if exists(link) {
				return nil
			}
			if err := j.claim(link); err != nil {
				return err
			}
			return os.Symlink(filepath.Join(p.dir, filepath.Base(link)), link)
		})
	})
}

func onPath(dir string) bool {
	for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.Clean(entry) == dir {
			return true
		}
	}
	return false
}

// stillOurs is false for one of our links that the user has replaced since.
func stillOurs(path string) bool {
	if filepath.Dir(path) != commandDir() {
		return true
	}
	target, err := os.Readlink(path)
	return err == nil && filepath.Dir(target) == programDir()
}

func replaceFile(draft, path string) error { return os.Rename(draft, path) }
func removeFile(path string) error         { return os.Remove(path) }
func shellWord(program string) string      { return shellescape.Quote(program) }
func background() *syscall.SysProcAttr     { return &syscall.SysProcAttr{Setsid: true} }
