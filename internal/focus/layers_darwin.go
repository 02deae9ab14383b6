package focus

var desktops = []desktopOpener{}

var terminals = []*terminal{
	kitty, wezTerm,
	vsCode, vsCodeInsiders, vsCodium, cursor, jetBrains,
}

var multiplexers = []*multiplexer{tmux, zellij}
