package installer

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// programs says where the programs are now, and where they stay.
type programs struct {
	from, dir  string // the same folder, if there is nothing to copy
	app        string
	directHook string // for an agent that starts it itself
	shellHook  string // for an agent that starts it through a shell
}

// executable is replaced in tests, whose own program is not beckon.
var executable = os.Executable

func locatePrograms() (programs, error) {
	self, err := executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return programs{}, fmt.Errorf("cannot find the running program (start it again if it has moved): %w", err)
	}
	from, dir := filepath.Dir(self), programDir()
	if isPackaged(from) {
		dir = from
	}
	for _, name := range []string{"beckon", "beckon-hook"} {
		if !isProgram(filepath.Join(from, name+programSuffix)) {
			return programs{}, fmt.Errorf("there is no program %s in %s: keep beckon and beckon-hook together (go build -o bin/ ./cmd/...)", name, from)
		}
	}
	return programsIn(from, dir), nil
}

func (j *job) copyPrograms(ctx context.Context, p programs) error {
	files, err := programFiles(ctx, p)
	if err != nil {
		return err
	}
	if err := j.place(copied, "the programs to "+p.dir, files...); err != nil {
		return err
	}
	return j.offerCommand(p)
}

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}
