package launch

import (
	"errors"

	"beckon/internal/focus/desktop"
	"beckon/internal/sys/macos"
)

var errNoTerminal = errors.New("no terminal was found: open one yourself, and run the command there")

var open = macos.Program("/usr/bin/open")

// Terminal and iTerm2 run a script that they are asked to open, which needs no permission to control them.
var appleTerminal = opener{
	name: "Terminal", program: open, args: []string{"-b", "com.apple.Terminal"}, takes: asDocument,
}

// openers lists the terminals. A program without a path is found beside the terminal that runs.
var openers = []opener{
	appleTerminal,
	{name: "iTerm2", program: open, args: []string{"-b", desktop.ITermBundleID}, takes: asDocument},
	{name: "Ghostty", program: open, args: []string{"-n", "-b", desktop.GhosttyBundleID, "--args", "-e"}},
	{name: "kitty", program: "kitty", args: []string{"-o", "macos_quit_when_last_window_closed=yes"}},
	{name: "WezTerm", program: "wezterm", args: []string{"start", "--"}},
	{name: "Alacritty", program: "alacritty", args: []string{"-e"}},
}

// systemOpeners returns Terminal, which every Mac has.
func systemOpeners() []opener { return installed(appleTerminal) }
