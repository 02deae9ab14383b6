package notify

import (
	"fmt"
	"testing"

	"beckon/internal/dev/rig"
)

func TestAWaitIsNeverLostToAFinishOnGNOME(t *testing.T)       { loseNoWait(t, rig.StartGNOME(t)) }
func TestSlowAWaitIsNeverLostToAFinishOnGNOME48(t *testing.T) { loseNoWait(t, rig.StartGNOME48(t)) }

func loseNoWait(t *testing.T, g *rig.GNOME) {
	const (
		listed = "Main.messageTray.getSources().flatMap(source => source.notifications).map(n => n.title)"
		// Nobody touches the mouse, so the first banner stays on the screen and the others wait behind it.
		queued = "[Main.messageTray._notification, ...Main.messageTray._notificationQueue].map(n => n?.title)"
	)
	await := func(list string, titles ...string) {
		t.Helper()
		for _, title := range titles {
			g.AwaitTrue(title+" in "+list, fmt.Sprintf("%s.includes(%q)", list, title))
		}
	}
	g.Enter(t)
	d := (&desktop{Desktop: g.Desktop, stateDir: t.TempDir()}).open()
	finish := func(from, to int) {
		for i := from; i <= to; i++ {
			title := fmt.Sprint("finish ", i)
			d.Show(Banner{ID: title, Title: title})
			await(listed, title)
		}
	}

	finish(1, 3)
	d.Show(Banner{ID: "a", Title: "wait a", Sticky: true})
	d.Show(Banner{ID: "b", Title: "wait b", Sticky: true})
	await(queued, "wait a", "wait b")

	finish(4, 15)
	await(listed, "wait a", "wait b")
}
