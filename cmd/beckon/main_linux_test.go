package main

import (
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

func TestTheAppSaysInATerminalWhatToDoNext(t *testing.T) {
	account := rig.NewAccount(t)
	withTmux := *account
	i := newInstallation(account, rig.Programs(t))
	t.Cleanup(func() { i.Try(i.beckon, "quit") })

	first := withTmux.StartPane(i.beckon)
	first.Await("Beckon is running.")
	first.Await(`choose "Install Beckon"`)
	first.Press("C-c")
	rig.Eventually(t, "the app's end", func() bool { return i.Command(i.beckon, "status").Run() != nil })

	i.Run(i.beckon, "install", "--hooks-only")
	second := withTmux.StartPane(i.beckon)
	second.Await("Beckon is running.")
	if screen := second.Screen(); strings.Contains(screen, "Install Beckon") {
		t.Errorf("an installed Beckon says:\n%s", screen)
	}
}
