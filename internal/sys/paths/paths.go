// Package paths names the files that Beckon keeps for a user. It creates none of them.
//
// The socket is not here: its address must not depend on XDG variables (see package ipc).
package paths

import "path/filepath"

// Config is the user's own settings file, which Beckon never changes.
func Config() string { return filepath.Join(configHome(), "beckon", "config.toml") }

// StateDir holds what Beckon writes for itself.
func StateDir() string { return filepath.Join(stateHome(), "beckon") }

// Log is the app's log file.
func Log() string { return filepath.Join(StateDir(), "beckon.log") }
