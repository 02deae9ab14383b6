package terminal

var _ = register(codeBuild{
	name:     "Windsurf",
	program:  "windsurf",
	settings: "Windsurf",
	bundle:   "Windsurf.app",
}.terminal())
