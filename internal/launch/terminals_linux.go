package launch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/internal/focus/query"
)

var errNoTerminal = errors.New(
	"no terminal was found: install one, or set TERMINAL to its command and start Beckon again")

// openers lists the terminals. Where nothing says which the user prefers, the first that is installed is used.
var openers = []opener{
	{name: "Ghostty", program: "ghostty", args: []string{"-e"}},
	{name: "kitty", program: "kitty"},
	{name: "WezTerm", program: "wezterm", args: []string{"start", "--"}},
	{name: "Alacritty", program: "alacritty", args: []string{"-e"}},
	{name: "foot", program: "foot"},
	{name: "Ptyxis", program: "ptyxis", args: []string{"--new-window", "--"}},
	{name: "GNOME Terminal", program: "gnome-terminal", args: []string{"--window", "--"}},
	{name: "GNOME Console", program: "kgx", args: []string{"-e"}, takes: asOneWord},
	{name: "Konsole", program: "konsole", args: []string{"-e"}},
	{name: "Xfce Terminal", program: "xfce4-terminal", args: []string{"-x"}},
	{name: "MATE Terminal", program: "mate-terminal", args: []string{"-x"}},
	{name: "Terminator", program: "terminator", args: []string{"-x"}},
	{name: "Tilix", program: "tilix", args: []string{"-e"}, takes: asOneWord},
	{name: "QTerminal", program: "qterminal", args: []string{"-e"}},
	{name: "LXTerminal", program: "lxterminal", args: []string{"-e"}, takes: asOneWord},
	{name: "urxvt", program: "urxvt", args: []string{"-e"}},
	{name: "st", program: "st", args: []string{"-e"}},
	{name: "xterm", program: "xterm", args: []string{"-e"}},
}

// choosers start the terminal that the system is set to use.
var choosers = []opener{
	{name: "xdg-terminal-exec", program: "xdg-terminal-exec"},
	{name: "x-terminal-emulator", program: "x-terminal-emulator", args: []string{"-e"}},
}

// desktopTerminals names the terminals that come with each desktop of XDG_CURRENT_DESKTOP.
var desktopTerminals = map[string][]string{
	"GNOME":      {"Ptyxis", "GNOME Terminal", "GNOME Console"},
	"KDE":        {"Konsole"},
	"LXDE":       {"LXTerminal"},
	"LXQt":       {"QTerminal"},
	"MATE":       {"MATE Terminal"},
	"X-Cinnamon": {"GNOME Terminal"},
	"XFCE":       {"Xfce Terminal"},
	"sway":       {"foot"},
}

// systemOpeners lists the installed terminals, the system's choice first.
func systemOpeners() []opener {
	return installed(slices.Concat(fromVariable(), choosers, ofDesktop(), openers)...)
}

// fromVariable returns the terminal that $TERMINAL names, if it is set. It may hold options too.
func fromVariable() []opener {
	value := os.Getenv("TERMINAL")
	words := strings.Fields(value)
	if len(words) == 0 {
		return nil
	}
	if _, err := findCommand(value); err == nil {
		words = []string{value} // a path may have spaces
	}
	name := filepath.Base(words[0])
	o, known := query.First(slices.Concat(choosers, openers), func(o opener) bool { return o.program == name })
	if !known {
		o = opener{name: name, args: []string{"-e"}} // nearly every terminal follows xterm in this
	}
	o.program = words[0]
	o.args = slices.Concat(words[1:], o.args)
	return []opener{o}
}

func ofDesktop() []opener {
	var own []opener
	for desktop := range strings.SplitSeq(os.Getenv("XDG_CURRENT_DESKTOP"), ":") {
		for _, name := range desktopTerminals[desktop] {
			o, _ := openerNamed(name)
			own = append(own, o)
		}
	}
	return own
}
