package launch

import (
	"errors"
	"slices"
	"strings"
)

var errNoTerminal = errors.New("no terminal was found: open one yourself, and run the command there")

// An opener is a terminal that can be told to run a command in a new window.
type opener struct {
	name    string // as in package terminal
	program string // "" for the console, in which the command itself is started
	// arguments returns those of the program.
	arguments func(w Window) ([]string, error)
}

var (
	windowsTerminal = opener{name: "Windows Terminal", program: "wt.exe", arguments: windowsTerminalArguments}
	console         = opener{name: "the console"}
)

var openers = []opener{
	windowsTerminal,
	{name: "WezTerm", program: "wezterm-gui.exe", arguments: wezTermArguments},
}

// systemOpeners ends with the console, which every Windows has.
func systemOpeners() []opener { return append(installed(windowsTerminal), console) }

func wezTermArguments(w Window) ([]string, error) {
	return slices.Concat([]string{"start", "--cwd", w.Dir, "--"}, w.Command), nil
}

// windowsTerminalArguments refuses what wt.exe would change. It joins the command again, with quotes
// around each word that has a space and no other care, and then expands %NAME%.
func windowsTerminalArguments(w Window) ([]string, error) {
	args := []string{"--window", "new", "new-tab", "--startingDirectory"}
	for _, word := range slices.Concat([]string{w.Dir, "--"}, w.Command) {
		escapesItsQuote := strings.Contains(word, " ") && strings.HasSuffix(word, `\`)
		if word == "" || escapesItsQuote || strings.ContainsAny(word, "\"%\t\r\n") {
			return nil, errors.New("it would change the command's arguments")
		}
		args = append(args, strings.ReplaceAll(word, ";", `\;`)) // a bare semicolon starts another tab
	}
	return args, nil
}
