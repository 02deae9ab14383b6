package installer

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"beckon/internal/appfiles"
)

// programs says where the programs are now, and where they stay.
type programs struct {
	from string
	dir  string // the same as from, if there is nothing to copy
	app  string
}

// executable is replaced in tests, whose own program is not beckon.
var executable = os.Executable

// Program returns the path of the running program or, if that has been deleted, of the installed copy.
// An app that was installed from its menu goes on running from the build folder, which the user is free to delete.
func Program() (string, error) {
	self, err := executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err == nil {
		return self, nil
	}
	if installed := filepath.Join(programDir(), "beckon"+programSuffix); isProgram(installed) {
		return installed, nil
	}
	return "", fmt.Errorf("cannot find the running program (start it again if it has moved): %w", err)
}

func locatePrograms() (programs, error) {
	self, err := Program()
	if err != nil {
		return programs{}, err
	}
	from := filepath.Dir(self)
	dir := programDir()
	if isPackaged(from) {
		dir = from
	}
	for _, name := range []string{"beckon", "beckon-hook"} {
		if !isProgram(filepath.Join(from, name+programSuffix)) {
			const hint = "keep beckon and beckon-hook together (go build -o bin/ ./cmd/...)"
			return programs{}, fmt.Errorf("there is no program %s in %s: %s", name, from, hint)
		}
	}
	return programs{from: from, dir: dir, app: filepath.Join(dir, appName)}, nil
}

func (j *job) placePrograms(ctx context.Context, p programs) error {
	files, err := programFiles(ctx, p)
	if err != nil {
		return err
	}
	if len(files) > 0 && !p.hasInbox() && exists(inboxIn(p.dir)) {
		// It belongs to an older version, and on macOS it would break the new bundle's signature.
		err := j.step(removed, "the earlier version's inbox", func() error { return removeFile(inboxIn(p.dir)) })
		if err != nil {
			return err
		}
	}
	return j.place(copied, "the programs to "+p.dir, files...)
}

func inboxIn(dir string) string { return filepath.Join(dir, appfiles.Inbox+programSuffix) }

// hasInbox is false if only beckon and beckon-hook were built or copied, as for a remote.
func (p programs) hasInbox() bool { return isProgram(inboxIn(p.from)) }

func (j *job) noteMissingInbox(p programs) {
	if !p.hasInbox() {
		j.note("The inbox is missing, because there is no program %s in %s. "+
			"To add it, build every program (go build -o bin/ ./cmd/...) and install again.", appfiles.Inbox, p.from)
	}
}

// copyPrograms puts the programs in place, and lets the agents and the user's shell find them.
func (j *job) copyPrograms(ctx context.Context, p programs) error {
	if err := j.placePrograms(ctx, p); err != nil {
		return err
	}
	j.noteMissingInbox(p)
	if err := j.linkPrograms(p); err != nil {
		return err
	}
	return j.offerCommand(p)
}

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}
