package focus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"beckon/internal/dev/rig"
	"beckon/internal/sys/proc"
)

// startJobs starts a background session of the real Claude Code for each name, and then a session named "own"
// in a pane. The rig runs a shell that starts them all, because they must share one mock.
func (s *stage) startJobs(names ...string) (own *rig.Pane, program string) {
	command := s.AgentCommand("claude", "api")
	i := slices.IndexFunc(command, func(word string) bool { return strings.HasPrefix(word, "CLAUDE_BIN=") })
	program = strings.TrimPrefix(command[i], "CLAUDE_BIN=")
	command[i] = "CLAUDE_BIN=/bin/sh"
	const script = `for name; do "$0" --bg --name "$name" "SAY I am $name"; done; exec "$0" --name own`
	s.t.Cleanup(s.endDaemon)
	return s.StartPane(slices.Concat(command, []string{"-c", script, program}, names)...), program
}

// endDaemon ends the daemon and its sessions, which outlive what started them. They have the scratch home.
func (s *stage) endDaemon() {
	// Its sockets are in a folder of their own under /tmp, whatever TMPDIR says.
	sockets := regexp.MustCompile(`/tmp/cc-daemon-\d+/\w+`).FindString(s.read(".claude/daemon/roster.json"))
	defer os.RemoveAll(sockets)
	rig.Eventually(s.t, "the daemon to end", func() bool {
		ended := true
		for _, p := range proc.All() {
			if p.Name != "claude" {
				continue
			}
			if env, _ := proc.Environ(p.PID); env["HOME"] == s.Home {
				_ = syscall.Kill(p.PID, syscall.SIGKILL)
				ended = false
			}
		}
		return ended
	})
}

// job waits for the background session with that name.
func (s *stage) job(name string) (who standIn, id string) {
	s.t.Helper()
	var status struct {
		PID         int
		Name, JobID string
	}
	rig.Eventually(s.t, "the job "+name, func() bool {
		files, _ := filepath.Glob(filepath.Join(s.Home, ".claude/sessions/*.json"))
		return slices.ContainsFunc(files, func(file string) bool {
			status.JobID = "" // a terminal's own session has none
			data, _ := os.ReadFile(file)
			return json.Unmarshal(data, &status) == nil && status.Name == name && status.JobID != ""
		})
	})
	return standIn{Target{Place: Locate(status.PID, nil)}, name, status.PID}, status.JobID
}

// awaitViewed waits for the session's status file, which follows its viewers after a moment.
func (s *stage) awaitViewed(who standIn, viewed bool) {
	s.t.Helper()
	rig.Eventually(s.t, "the status file of "+who.name, func() bool {
		status := s.read(".claude/sessions/" + strconv.Itoa(who.pid) + ".json")
		return status != "" && strings.Contains(status, `"unwatched":true`) != viewed
	})
}

func TestClaudesBackgroundSessions(t *testing.T) {
	s, d := startX11(t, "xterm", "tmux")
	own, program := s.startJobs("first", "second")
	first, firstID := s.job("first")
	second, _ := s.job("second")
	plain, _ := s.open(d.ActiveWindow, "plain", "xterm", "-e")
	lands := func(who standIn, window string) {
		t.Helper()
		s.reach(plain)
		s.notWatching(who)
		s.raise(who)
		equal(t, "the window in front", d.ActiveWindow(), window)
	}

	t.Log("nobody views them")
	s.notWatching(first, second)
	offer := s.unreachable(first, "in the background")
	equal(t, "the command", offer.Command, "claude attach "+firstID)
	equal(t, "the program to attach with", offer.Attach.Command[0], program)

	t.Log("claude attach")
	attached := d.OpenXterm(s.AgentCommand("claude", "api", offer.Attach.Command[1:]...)...)
	s.watching(first, second, plain)
	lands(first, attached)
	s.unreachable(second, "in the background")

	t.Log("the agents view, inside tmux: its list takes a click, but is not the session")
	view := s.StartPane(s.AgentCommand("claude", "api", "agents")...)
	view.Await("second")
	viewing := d.OpenXterm(view.AttachCommand()...)
	rig.Eventually(t, "tmux's client", func() bool { return view.Tmux("list-clients") != "" })
	lands(second, viewing)
	s.notWatching(first, second)
	lands(first, attached)

	t.Log("the view opens a session")
	rig.Eventually(t, "the second session's row", func() bool {
		view.Press("Down")
		return slices.ContainsFunc(strings.Split(view.Screen(), "\n"), func(row string) bool {
			return strings.HasPrefix(row, "❯") && strings.Contains(row, "second")
		})
	})
	view.Press("Enter")
	s.awaitViewed(second, true)
	s.raise(second)
	s.watching(second, first)
	lands(first, attached)
	s.watching(first, second)

	t.Log("a view with another session open is no way to this one")
	s.closeWindowOf(first)
	s.awaitViewed(first, false)
	s.unreachable(first, "in the background")

	t.Log("the Left arrow sends a terminal's session to the background")
	parked := d.OpenXterm(own.AttachCommand()...)
	own.Submit("SAY hello")
	own.Await("● hello")
	own.Press("Left")
	own.Await("moved to the background")
	third, _ := s.job("own")
	lands(third, parked)
}
