package focus

import "context"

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

// ifAnswering returns d if it lists its windows, and else nil: its variable may
// be left from an earlier login.
func (sv *survey) ifAnswering(ctx context.Context, d desktop) desktop {
	if _, err := once(sv, d, func() ([]window, error) { return d.windows(ctx) }); err != nil {
		return nil
	}
	return d
}
