package focus

var desktops = []desktopOpener{openMacOS}

var terminals = append(scriptedTerminals(automation{consent: askConsent, run: runScript}),
	kitty, wezTerm, warp,
	orInBundle(vsCode, "Visual Studio Code.app"),
	orInBundle(vsCodeInsiders, "Visual Studio Code - Insiders.app"),
	orInBundle(vsCodium, "VSCodium.app"),
	cursor, jetBrains,
	&terminal{name: "the Claude app", editor: true, matches: inBundle("Claude.app")},
	&terminal{name: "Alacritty", matches: named("alacritty")},
)

var multiplexers = []*multiplexer{tmux, zellij}
