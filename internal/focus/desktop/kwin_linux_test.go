package desktop

import (
	"testing"

	"beckon/internal/dev/rig"
)

// plasma6 models the scripting interface of Plasma 6, with a request to raise a minimised window on another desktop.
const plasma6 = `
const request = {service: ":1.5", path: "/p", raise: "{b}"};
const [one, two] = [{}, {}];
const made = (id, more) => ({
	internalId: id, pid: 7, caption: "t", normalWindow: true, desktops: [one],
	get active() { return workspace.activeWindow === this && workspace.currentDesktop === two && !this.minimized; },
	...more,
});
const listed = [made("{a}"), made("{dialog}", {transient: true}), made("{b}", {minimized: true, desktops: [two]})];
const workspace = {currentDesktop: one, windowList: () => listed};
const callDBus = (...args) => console.log(args.join(" "));
`

func TestPlasma6Script(t *testing.T) {
	rig.Need(t, "node")
	want := `:1.5 /p beckon.Focus Report {"number":1,"windows":[` +
		`{"id":"{a}","pid":7,"x11":0,"title":"t","active":false},` +
		`{"id":"{b}","pid":7,"x11":0,"title":"t","active":true}]}`
	if got := rig.NewAccount(t).Run("node", "-e", plasma6+kwinScript); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
