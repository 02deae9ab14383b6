package e2e

import (
	"slices"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

func TestAttachOpensATerminalForASessionThatNobodyViews(t *testing.T) {
	u := installedUser(t, "claude")
	// Another session shows which terminal the user has.
	u.OpenXterm(u.StartClaude("web").AttachCommand()...)
	claude := u.StartClaude("api")
	claude.Submit("SAY hello")
	u.AwaitBanner("Done · api")
	u.ClickRow("api · done")
	u.AwaitBanner("Cannot reach api", "No terminal is attached")
	u.Screenshot("attach-offered")

	before := u.ActiveWindow()
	u.PressButton("Attach")
	rig.Eventually(t, "a new terminal with the session", func() bool {
		return claude.Tmux("list-clients") != "" && u.ActiveWindow() != before
	})
	u.awaitState("api", "idle")
	u.Screenshot("attached")
}

func TestAClickFindsTheViewerOfABackgroundSession(t *testing.T) {
	u := installedUser(t, "claude")
	u.StartClaudeJobs("job")
	u.AwaitBanner("Done", "I am job")
	u.ClickRow("· done")
	banner := u.AwaitBanner("Cannot reach", "in the background", "claude attach")
	if got := banner.Buttons(); !slices.Equal(got, []string{"Attach", "Open folder"}) {
		t.Errorf("the buttons are %q", got)
	}

	// The button would run the agent outside its rig, so the test runs the command.
	words := strings.Fields(banner.Body)
	viewer := u.StartPane(u.AgentCommand("claude", "api", "attach", words[len(words)-1])...)
	viewer.Await("I am job")
	terminal := u.OpenXterm(viewer.AttachCommand()...)
	elsewhere := u.OpenXterm("cat")
	viewer.Submit("ASK")
	u.AwaitBanner("Which colour?")
	if u.ActiveWindow() != elsewhere {
		t.Fatal("the viewer is in front before the click")
	}
	u.Run(beckon, "focus")
	rig.Eventually(t, "the viewer's terminal", func() bool { return u.ActiveWindow() == terminal })
}
