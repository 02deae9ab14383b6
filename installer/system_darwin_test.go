package installer

import (
	"os/exec"
	"testing"

	"beckon/internal/rig"
)

// isolateSystem cannot cover start at login: kardianos/service finds the real home folder whatever HOME says.
func isolateSystem(t *testing.T) { replace(t, &lsregister, "/usr/bin/true") }

func TestTheInstalledBundleIsSignedAndLaunchServicesTakesIt(t *testing.T) {
	system := lsregister
	u := newUser(t)
	lsregister = system
	u.install(hooksOnly)
	defer u.uninstall()
	rig.Must(t, exec.Command("/usr/bin/codesign", "--verify", "--deep", "--strict", u.path("Applications/Beckon.app")))
}
