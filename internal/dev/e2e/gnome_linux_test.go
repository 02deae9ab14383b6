package e2e

import (
	"testing"

	"beckon/internal/dev/rig"
)

func TestSlowBannerAndMenuOnGNOME48(t *testing.T) {
	g := rig.StartGNOME48(t)
	u := adopt(t, g.Desktop)
	u.Run(beckon, "install", "--hooks-only")
	u.startApp()
	claude := u.StartClaude("api")
	g.OpenTerminal(claude.AttachCommand()...)
	g.OpenTerminal("cat")

	claude.Submit("BASH touch x")
	u.AwaitBanner("api", "touch x")
	g.PointAtBanner()
	g.Screenshot("gnome48-banner")
	u.AwaitRow("api")
	g.OpenMenu()
	g.Screenshot("gnome48-menu")
}
