//go:build unix

package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"
)

// startLimit is how long a terminal may take to run the command. Some ask the user first.
const startLimit = time.Minute

// An opener is a terminal that can be told to run a command in a new window.
type opener struct {
	name    string // as in package terminal
	program string
	args    []string // what comes before the command
	takes   form
}

// A form is the way in which a terminal takes its command.
type form int

const (
	asWords    form = iota // the program and its arguments, one by one
	asOneWord              // a command line, which the terminal splits as a shell does
	asDocument             // the path of a script
)

// open gives the terminal a script that runs the command. Terminals split, join and expand their arguments,
// each in its own way, and a script keeps the command from all that. The script removes itself as it starts.
func (o opener) open(ctx context.Context, w Window, env []string) error {
	script, err := writeScript(w)
	if err != nil {
		return err
	}
	defer os.Remove(script)

	cmd := exec.CommandContext(context.WithoutCancel(ctx), o.program, o.arguments(script)...)
	cmd.Env = env
	cmd.Dir = w.Dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	return awaitStart(ctx, cmd, script)
}

func (o opener) arguments(script string) []string {
	command := []string{"/bin/sh", script}
	if o.takes == asOneWord {
		command = []string{shellescape.QuoteCommand(command)}
	}
	if o.takes == asDocument {
		command = []string{script}
	}
	return slices.Concat(o.args, command)
}

// The script's values are the window's title, the variables to unset, the folder and the command.
const scriptFormat = `#!/bin/sh
command -p rm -f -- "$0"
printf '\033]2;%%s\007' %s
unset %s
cd %s
%s
`

func writeScript(w Window) (path string, err error) {
	file, err := os.CreateTemp("", "beckon-*.command") // macOS runs a file with this ending in a terminal
	if err != nil {
		return "", err
	}
	// A terminal that is already running may pass on its own variables, so the script unsets them too.
	unset := strings.Join(sessionVariables, " ")
	command := "exec " + shellescape.QuoteCommand(w.Command)
	if len(w.Env) > 0 {
		command = "export " + shellescape.QuoteCommand(w.Env) + "\n" + command
	}
	title := shellescape.Quote(filepath.Base(w.Command[0]))
	_, err = fmt.Fprintf(file, scriptFormat, title, unset, shellescape.Quote(w.Dir), command)
	if err := errors.Join(err, file.Chmod(0o700), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// awaitStart waits until the script is gone, or the terminal has failed.
// A terminal's command that ends well has handed the work to another process.
func awaitStart(ctx context.Context, cmd *exec.Cmd, script string) error {
	failed := make(chan error, 1)
	go func() {
		if err := cmd.Wait(); err != nil {
			failed <- err
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	var failure error
	for {
		if _, err := os.Stat(script); errors.Is(err, os.ErrNotExist) {
			return nil
		}
		if failure != nil {
			return failure
		}
		select {
		case failure = <-failed:
		case <-ctx.Done():
			failure = errSilent
		case <-time.After(25 * time.Millisecond):
		}
	}
}
