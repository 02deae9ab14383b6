package e2e

import (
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
