package focus

// X11 comes last, because a Wayland desktop has a DISPLAY too.
var desktops = []desktopOpener{openSway, openHyprland, openKWin, openGNOMEShell, openX11}

var terminals = []*terminal{
	kitty, wezTerm, konsole, gnomeTerminal, gnomeConsole, ptyxis,
	vsCode, vsCodeInsiders, vsCodium, cursor, jetBrains,
	plainTerminal("xterm", "xterm"),
	plainTerminal("Xfce Terminal", "xfce4-terminal"),
	plainTerminal("foot", "foot"),
	plainTerminal("Alacritty", "alacritty"),
	plainTerminal("Ghostty", "ghostty"),
	plainTerminal("urxvt", "urxvt", "urxvtd"),
	plainTerminal("st", "st", "stterm"),
	plainTerminal("MATE Terminal", "mate-terminal"),
	plainTerminal("LXTerminal", "lxterminal"),
	plainTerminal("QTerminal", "qterminal"),
	plainTerminal("Terminator", "terminator"),
	plainTerminal("Tilix", "tilix"),
}

var multiplexers = []*multiplexer{tmux, zellij}

// plainTerminal is one that takes no requests: a click reaches its window.
func plainTerminal(name string, programs ...string) *terminal {
	return &terminal{name: name, matches: named(programs...)}
}
