package e2e

import (
	"strconv"
	"strings"
	"syscall"
	"testing"

	"beckon/internal/dev/rig"
)

func TestAHungTmuxIsNamedAndSilencesNoOtherSession(t *testing.T) {
	u := installedUser(t, "claude")
	claude := u.StartClaude("api")
	terminal := u.OpenXterm(claude.AttachCommand()...)
	u.AwaitRow("api · idle")
	u.OpenXterm("cat")
	claude.Submit("BASH touch x")
	u.AwaitBanner("Needs permission · api")

	server, err := strconv.Atoi(claude.Tmux("display", "-p", "#{pid}"))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(server, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	resume := func() { _ = syscall.Kill(server, syscall.SIGCONT) }
	defer resume()

	out, err := u.Command(beckon, "focus", "api").CombinedOutput()
	if err == nil || !strings.Contains(strings.ToLower(string(out)), "tmux did not answer") {
		t.Errorf("beckon focus ended with %v, and printed %q", err, out)
	}
	u.AwaitBanner("Cannot reach api", "did not answer")
	u.Screenshot("hung-tmux")

	u.send("web", "UserPromptSubmit")
	u.send("web", "Stop")
	u.AwaitBanner("Done · web")

	resume()
	u.Run(beckon, "focus", "api")
	rig.Eventually(t, "the session's terminal", func() bool { return u.ActiveWindow() == terminal })
}
