package focus

import (
	"os/exec"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
	"beckon/internal/focus/query"
	"beckon/internal/sys/proc"
)

func TestZellij(t *testing.T) {
	s, d := startX11(t, "xterm", "zellij")
	program, _ := exec.LookPath("zellij")
	s.Write(".config/zellij/config.kdl",
		"show_startup_tips false\nshow_release_notes false\nsession_serialization false\n")
	t.Cleanup(func() { s.Try(program, "kill-all-sessions", "--yes") }) // those of the scratch account
	// Neither command line names its session, so only the sockets tell whose client is whose.
	start := func(names ...string) string {
		layout := "layout {\n"
		for _, name := range names {
			layout += `pane command="/bin/sh" { args "agent" "` + name + `"; }` + "\n"
		}
		return d.OpenXterm(program, "--new-session-with-layout", s.Write(names[0]+".kdl", layout+"}\n"))
	}
	windowA := start("a", "b")
	a := s.standIn("a")
	b := s.standIn("b")
	s.watching(a, b)
	start("c")
	c := s.standIn("c")
	s.watching(c, a, b)
	s.reach(a)
	s.watching(a, b, c)
	s.reach(c)

	s.raise(b)
	equal(t, "the window in front", d.ActiveWindow(), windowA)
	if fix := Explain(t.Context(), b.Place).Fix; fix == "" {
		s.typeInto(b)
	} else if !strings.Contains(fix, "0.44.1") {
		t.Errorf("the fix is %q", fix)
	}

	t.Log("detached")
	xterm := Front(t.Context(), a.Place).Owner
	client, _ := query.First(proc.All(), func(p proc.Info) bool { return p.Parent == xterm.PID })
	s.end(client.PID)
	rig.Eventually(t, "the terminal to close", func() bool { return !proc.Alive(xterm) })
	equal(t, "the command", s.unreachable(a, "attached").Command, "zellij attach "+a.Place.Env["ZELLIJ_SESSION_NAME"])
	window := s.attachAsOffered(d, a, "attached")
	s.watching(a, c)
	s.reach(c)
	s.raise(a)
	equal(t, "the window in front", d.ActiveWindow(), window)
}
