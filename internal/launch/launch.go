// Package launch opens a new window of the user's terminal, to run a command in it.
//
// A session only says which terminal the user prefers. The program that is started is one of the table's,
// or the one that the app's own $TERMINAL names. Nothing in a hook's message is ever run.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"beckon/internal/focus"
	"beckon/internal/focus/query"
	"beckon/internal/focus/terminal"
	"beckon/internal/session"
)

// Window describes the window to open.
type Window struct {
	// Command is the program and its arguments. They reach the program as they are.
	Command []string
	// Env holds variables that the command needs, as NAME=value.
	Env []string
	// Dir is where the command starts. If it is "" or is gone, that is the home folder.
	Dir string
	// Near lists the places of the user's sessions, best first. Their terminal is preferred.
	Near []session.Place
	// ActivationToken comes with a click on a banner. On Wayland it lets the window take the keyboard.
	ActivationToken string
}

// errSilent is the error of a terminal that may yet open its window, so that no other is tried.
var errSilent = errors.New("it did not run the command in time")

// Terminal opens a window of the user's terminal, and returns once the command has started in it.
// The window outlives the caller.
func Terminal(ctx context.Context, w Window) error {
	if len(w.Command) == 0 {
		return errors.New("there is no command to run in a terminal")
	}
	program, err := findCommand(w.Command[0])
	if err != nil {
		return err
	}
	w.Command = slices.Concat([]string{program}, w.Command[1:])
	w.Dir = startingFolder(w.Dir)

	hosts := focus.TerminalsOf(ctx, w.Near)
	env := environment(hosts, w.ActivationToken)
	failure := errNoTerminal
	tried := map[string]bool{}
	for _, o := range slices.Concat(openersOf(hosts), systemOpeners()) {
		if tried[o.name] {
			continue
		}
		err := o.open(ctx, w, env)
		if err == nil {
			return nil
		}
		if len(tried) == 0 { // the user's own terminal comes first, so its failure is the one to report
			failure = fmt.Errorf("%s did not open a window: %w", o.name, err)
		}
		if errors.Is(err, errSilent) || ctx.Err() != nil {
			break
		}
		tried[o.name] = true
	}
	return failure
}

// findCommand returns the program's whole path, because the terminal may have another PATH than the app.
func findCommand(program string) (string, error) {
	if filepath.IsAbs(program) {
		return exec.LookPath(program)
	}
	return query.FindInstalled(program)
}

func startingFolder(dir string) string {
	if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) {
		return dir
	}
	home, _ := os.UserHomeDir() // without one, the command starts in the app's folder
	return home
}

// openersOf lists the hosts' terminals that can be told to run a command.
func openersOf(hosts []*terminal.Host) []opener {
	var found []opener
	for _, host := range hosts {
		o, known := openerNamed(host.Terminal.Name)
		if !known {
			continue
		}
		if program, ok := query.FindBeside(host.Process, o.program); ok {
			o.program = program
			found = append(found, o)
		} else {
			found = append(found, installed(o)...)
		}
	}
	return found
}

func openerNamed(name string) (opener, bool) {
	return query.First(openers, func(o opener) bool { return o.name == name })
}

// installed keeps the openers whose program is installed, each with that program's whole path.
func installed(candidates ...opener) []opener {
	var found []opener
	for _, o := range candidates {
		if program, err := findCommand(o.program); err == nil {
			o.program = program
			found = append(found, o)
		}
	}
	return found
}
