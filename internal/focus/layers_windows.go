package focus

var desktops = []desktopOpener{}

var terminals = []*terminal{
	wezTerm,
	vsCode, vsCodeInsiders, vsCodium, cursor, jetBrains,
}

var multiplexers []*multiplexer
