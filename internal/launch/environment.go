package launch

import (
	"os"
	"slices"
	"strings"

	"beckon/internal/focus/terminal"
)

// sessionVariables tell a program that it runs inside a multiplexer or an agent. The app has them
// if it was started from one. With them, tmux refuses to attach and an agent takes itself for another's helper.
var sessionVariables = []string{
	"TMUX", "TMUX_PANE", "STY", "WINDOW", "ZELLIJ", "ZELLIJ_PANE_ID", "ZELLIJ_SESSION_NAME",
	"AI_AGENT", "CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_JOB_DIR",
	"CODEX_THREAD_ID", "GEMINI_CLI", "GEMINI_PROJECT_DIR", "GEMINI_SESSION_ID",
	"COPILOT_CLI", "COPILOT_AGENT_SESSION_ID", "COPILOT_LOADER_PID", "OPENCODE", "OPENCODE_PID",
}

// stalePrefixes begin the other variables that describe the agent or the terminal from which the app was started.
var stalePrefixes = []string{
	"CLAUDE_CODE_", "CODEX_SANDBOX",
	"GNOME_TERMINAL_", "ITERM_", "KITTY_LISTEN_ON", "KITTY_PID", "KITTY_WINDOW_ID", "KONSOLE_", "TERM_PROGRAM",
	"VSCODE_", "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET", "WINDOWID", "WT_SESSION",
	"DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN",
}

// environment returns the variables of the new terminal, as NAME=value.
func environment(hosts []*terminal.Host, activationToken string) []string {
	env := slices.DeleteFunc(os.Environ(), isStale)
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		env = append(env, displayOf(hosts)...)
	}
	if activationToken != "" {
		env = append(env, "XDG_ACTIVATION_TOKEN="+activationToken, "DESKTOP_STARTUP_ID="+activationToken)
	}
	return env
}

func isStale(pair string) bool {
	name, _, _ := strings.Cut(pair, "=")
	begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(sessionVariables, name) || slices.ContainsFunc(stalePrefixes, begins)
}

// displayOf returns the variables of the first display on this machine that shows a session.
// An app that was started at login may know of no display itself.
func displayOf(hosts []*terminal.Host) []string {
	for _, host := range hosts {
		pairs := host.Env.Pairs("WAYLAND_DISPLAY")
		if strings.HasPrefix(host.Env["DISPLAY"], ":") { // any other is reached over the network
			pairs = append(pairs, host.Env.Pairs("DISPLAY", "XAUTHORITY")...)
		}
		if len(pairs) > 0 {
			return pairs
		}
	}
	return nil
}
