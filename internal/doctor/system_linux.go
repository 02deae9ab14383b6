package doctor

// managedDir holds an administrator's settings for Claude Code. Tests move it.
var managedDir = "/etc/claude-code"
