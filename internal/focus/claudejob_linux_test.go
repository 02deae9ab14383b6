package focus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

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

// awaitUnviewed waits for the session's status file, which follows its viewers after a moment.
func (s *stage) awaitUnviewed(who standIn) {
	s.t.Helper()
	rig.Eventually(s.t, "the status file of "+who.name, func() bool {
		return strings.Contains(s.read(".claude/sessions/"+strconv.Itoa(who.pid)+".json"), `"unwatched":true`)
	})
}

// selectJob moves down the agents view to that session. It lets each key show, so that none is still on its way.
func (s *stage) selectJob(view *rig.Pane, name string) {
	s.t.Helper()
	selected := func() (line int, text string) {
		above, rest, _ := strings.Cut(view.Screen(), "❯")
		text, _, _ = strings.Cut(rest, "\n")
		return strings.Count(above, "\n"), text
	}
	pressedAt := -1
	rig.Eventually(s.t, "the row of "+name, func() bool {
		line, text := selected()
		switch {
		case line == pressedAt:
		case strings.Contains(text, name):
			return true
		default:
			view.Press("Down")
			pressedAt = line
		}
		return false
	})
}

func TestClaudesBackgroundSessions(t *testing.T) {
	s, d := startX11(t, "xterm", "tmux")
	own, program := s.StartClaudeJobs("first", "second")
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
	s.selectJob(view, "second")
	s.raise(second)
	events := s.follow(second)
	events.await(steady)
	view.Press("Enter")
	events.await(inFront)
	s.watching(second, first)
	lands(first, attached)
	s.watching(first, second)

	t.Log("a view with another session open is no way to this one")
	s.closeWindowOf(first)
	s.awaitUnviewed(first)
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
