package mac

import (
	"testing"
	"time"

	"beckon/internal/dev/rig"
)

const ownSettings = "{\n  \"theme\": \"dark\"\n}\n"

func TestFromTheReadmeToUninstall(t *testing.T) {
	u := newUser(t, usualBuild)
	u.Write(".claude/settings.json", ownSettings)
	u.installFromTheMenu()

	claude := u.StartClaude("api")
	terminal := u.OpenTerminal(claude.AttachCommand()...)
	u.AwaitRow("api · idle")
	u.clickThrough(claude, terminal)
	u.allowFromTheBanner(claude)
	u.answerInTheTerminal(claude, terminal)
	u.upgrade()
	u.clickWhileAutomationHangs(claude, terminal)
	u.typeBeckonLater()
	u.uninstall()
}

func (u *user) installFromTheMenu() {
	exited := u.startBare()
	welcome := u.AwaitBanner("Welcome to Beckon")
	u.mentions(welcome.Sender+welcome.Body, "com.apple.Terminal", "Choose Install Beckon")
	u.omits(welcome.Body, "click")

	u.ClickRow("Install Beckon")
	u.awaitExit(exited)
	u.mentions(u.read("terminal.txt"), bundle)
	u.wantLogin("on", false)

	u.AwaitCall("asks to notify")
	u.AwaitCall("refused: Beckon is installed")
	u.Set(Notifications, "allowed")
	installed := u.AwaitBanner("Beckon is installed")
	u.wantFromBundle(installed)
	u.mentions(installed.Body, "a click takes you there")
	u.omits(installed.Body, "tccutil")
	u.Click(installed)
	u.AwaitBanner("The click reached Beckon")
}

func (u *user) clickThrough(claude *rig.Pane, terminal *Terminal) {
	claude.Submit("SAY The first answer")
	done := u.AwaitBanner("Done · api")
	u.AwaitCall("attached banner-done")
	u.wantFromBundle(done)
	u.Click(done)
	terminal.AwaitFront()
	u.AwaitRow("api · idle")
	terminal.Leave()
}

func (u *user) allowFromTheBanner(claude *rig.Pane) {
	claude.Submit("BASH touch allowed ;; SAY The second answer")
	var request Banner
	rig.Eventually(u.t, "a banner with Allow", func() bool {
		request, _ = u.FindBanner("Needs permission · api")
		return request.Buttons["Allow"] != ""
	})
	u.mentions(request.Body, "touch allowed")
	const readingTime = 3 * time.Second // Beckon takes no answer from a person who had no time to read
	time.Sleep(readingTime)
	u.Press(request, "Allow")
	rig.Eventually(u.t, "the command to run", func() bool { return u.exists("api/allowed") })
	u.AwaitBanner("Done · api")
}

func (u *user) answerInTheTerminal(claude *rig.Pane, terminal *Terminal) {
	claude.Submit("WRITE typed ;; SAY The third answer")
	if request := u.AwaitBanner("Needs permission · api"); request.Buttons["Review"] == "" {
		u.t.Errorf("a write has the buttons %q", request.Buttons)
	}
	claude.Await("Do you want to create")
	terminal.Enter()
	u.AwaitWithdrawal("Needs permission · api")
	terminal.Leave()
	u.AwaitBanner("Needs permission · api")
	claude.Press("Enter")
	u.AwaitWithdrawal("Needs permission · api")
	u.AwaitBanner("Done · api")
}

func (u *user) upgrade() {
	u.mentions(u.Run(built, "install"), "Beckon is already installed.")
	u.rebuild()
	u.mentions(u.Run(built, "install"), "Stopped", "Started", "tccutil reset AppleEvents app.beckon.Beckon")
	u.Run("cmp", built, bundle+"/Contents/MacOS/beckon")
	u.wantLogin("on", false)
	u.AwaitRow("api · ")
}

func (u *user) clickWhileAutomationHangs(claude *rig.Pane, terminal *Terminal) {
	u.Set(Automation, "hangs")
	claude.Submit("BASH touch late ;; SAY The last answer")
	u.Click(u.AwaitBanner("Needs permission · api"))
	terminal.AwaitFront()
	terminal.Leave()
	u.Run(command, "focus", "api")
	terminal.AwaitFront()
	u.Set(Automation, "")
}

func (u *user) typeBeckonLater() {
	for _, program := range []string{built, command} {
		u.mentions(u.Run("timeout", "120", program), "Beckon is already running.")
		u.Run(program, "quit")
		u.mentions(u.Run("timeout", "120", program), "Beckon runs from", bundle)
		u.awaitDoctor("clicks: yes")
	}
}

func (u *user) uninstall() {
	u.Run(command, "uninstall")
	u.wantLogin("", false)
	for _, name := range []string{bundle, command, stateDir, ".local/lib/beckon"} {
		if u.exists(name) {
			u.t.Errorf("%s is left: %s", name, u.Try("find", name))
		}
	}
	if got := u.read(".claude/settings.json"); got != ownSettings {
		u.t.Errorf("the settings are now:\n%s", got)
	}
	u.mentions(u.Run(built, "quit"), "not running")
}
