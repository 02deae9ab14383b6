package rig

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// StartClaudeJobs starts a background session of the real Claude Code for each name, and then a session named "own"
// in a pane. The rig runs a shell that starts them all, because they must share one mock.
func (a *Account) StartClaudeJobs(names ...string) (own *Pane, program string) {
	command := a.AgentCommand("claude", "api")
	i := slices.IndexFunc(command, func(word string) bool { return strings.HasPrefix(word, "CLAUDE_BIN=") })
	program = strings.TrimPrefix(command[i], "CLAUDE_BIN=")
	command[i] = "CLAUDE_BIN=/bin/sh"
	const script = `for name; do "$0" --bg --name "$name" "SAY I am $name"; done; exec "$0" --name own`
	a.T.Cleanup(a.endClaudeDaemon)
	return a.StartPane(slices.Concat(command, []string{"-c", script, program}, names)...), program
}

// endClaudeDaemon ends the daemon and its sessions, which outlive what started them. They have the scratch home.
func (a *Account) endClaudeDaemon() {
	// Its sockets are in a folder of their own under /tmp, whatever TMPDIR says.
	roster, _ := os.ReadFile(filepath.Join(a.Home, ".claude/daemon/roster.json"))
	defer os.RemoveAll(regexp.MustCompile(`/tmp/cc-daemon-\d+/\w+`).FindString(string(roster)))
	Eventually(a.T, "the daemon to end", func() bool {
		ended := true
		for word := range strings.FieldsSeq(a.Try("pgrep", "-x", "claude")) {
			pid, _ := strconv.Atoi(word)
			env, _ := os.ReadFile("/proc/" + word + "/environ")
			if slices.Contains(strings.Split(string(env), "\x00"), "HOME="+a.Home) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
				ended = false
			}
		}
		return ended
	})
}
