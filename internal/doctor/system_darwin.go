package doctor

// managedDir holds an administrator's settings for Claude Code. Tests move it.
var managedDir = "/Library/Application Support/ClaudeCode"
