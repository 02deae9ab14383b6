//go:build !darwin

package installer

import (
	"os"
	"os/exec"
	"path/filepath"

	"beckon/internal/appfiles"
)

// copies reads the programs for their place in p.dir, unless they are there already.
func (p programs) copies() ([]file, error) {
	if sameFile(p.from, p.dir) {
		return nil, nil
	}
	names := []string{"beckon-hook", "beckon"}
	if p.hasInbox() {
		names = append(names, appfiles.Inbox)
	}
	var files []file
	for _, name := range names {
		name += programSuffix
		data, err := os.ReadFile(filepath.Join(p.from, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file{filepath.Join(p.dir, name), data, 0o755})
	}
	return files, nil
}

// detach starts a program that outlives this one and holds neither its terminal nor its folder.
func detach(program string) error {
	cmd := exec.Command(program)
	cmd.Dir = inHome()
	cmd.SysProcAttr = background()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}
