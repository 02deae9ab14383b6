package e2e

import (
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

// These need no agent: they pipe payloads in, as people do to try a hook.

func TestBarePayloadsRaiseBanners(t *testing.T) {
	u := installedUser(t, "claude")
	u.pipe(`{"hook_event_name": "Stop"}`)
	u.AwaitBanner("Done · Claude Code")
	u.pipe(`{"hook_event_name": "Notification", "cwd": "/work/web", "message": "Hello there", "new_field": [1]}`)
	u.AwaitBanner("Needs you · web", "Hello there")

	u.pipe(`{"hook_event_name": "SomethingNew", "session_id": "new", "cwd": "/work/new"}`)
	u.pipe(`{"hook_event_name": "Stop", "cursor_version": "2.0",
		"workspace_roots": ["/work/cursor"], "session_id": "cursor"}`)
	u.pipe(`{"hook_event_name": "stop", "conversation_id": "cursor"}`)
	u.send("api", "UserPromptSubmit", "prompt", "<task-notification>private</task-notification>")
	u.wantBanners("Done · Claude Code", "Needs you · web")
	if status := u.Run(beckon, "status"); strings.Count(status, "\n") != 3 || strings.Contains(status, "private") {
		t.Errorf("the sessions are:\n%s", status)
	}
}

func TestAPayloadPipedInTheTerminalInFrontStillRaisesABanner(t *testing.T) {
	u := installedUser(t, "claude")
	payload := u.Write("payload.json", u.payload("api", "Notification", "message", "Hello"))
	terminal := u.OpenXterm("sh", "-c", `read key; "$0" <"$1"; cat`, hook, payload)
	u.Run("xdotool", "key", "Return")
	rig.Eventually(t, "the banner, with the user at the keyboard all along", func() bool {
		u.Run("xdotool", "key", "shift")
		return len(u.OpenBanners()) == 1
	})
	u.OpenXterm("cat")
	u.ClickBanner()
	rig.Eventually(t, "the terminal", func() bool { return u.ActiveWindow() == terminal })
	u.awaitState("api", "idle")
}

func TestTextStaysText(t *testing.T) {
	u := installedUser(t, "claude")
	const project, command = "日本語_🎉", `echo "it's" <in >out && é`
	payload := u.payload(project, "PermissionRequest", "tool_name", "Bash", "tool_input",
		map[string]any{"command": "\x1b" + command + "\u202eRAW"})
	u.pipe("\ufeff" + strings.Replace(payload, "RAW", "\x1b", 1) + "\r\n")

	banner := u.AwaitBanner("Needs permission · " + project)
	if !strings.Contains(banner.Body, "&lt;in &gt;out &amp;&amp; é") {
		t.Errorf("the body is %q", banner.Body)
	}
	u.AwaitRow("日本語__🎉 · needs permission") // a single _ would mark an access key
	if s := u.awaitState(project, "waiting"); s.Detail != "Bash: "+command {
		t.Errorf("the detail is %q", s.Detail)
	}
}

func TestMuteHoldsBannersBackAndSurvivesARestart(t *testing.T) {
	u := installedUser(t, "claude")
	u.Run(beckon, "mute", "1h")
	u.killApp()
	u.startApp()
	u.AwaitRow("Muted until")
	u.send("web", "Stop")
	u.ask("api", "make")
	u.awaitState("web", "done")
	u.awaitState("api", "waiting")
	u.ClickRow("Unmute")
	u.AwaitBanner(asks)
	u.wantBanners(asks)
	// The menu is built anew when the marker session leaves, and a click on a row of the old one would be lost.
	rig.Eventually(t, "the marker's row to go", func() bool {
		_, shown := u.FindRow("marker")
		return !shown
	})

	u.ClickRow("Mute api")
	u.AwaitNoBanner()
	u.AwaitRow("api · needs permission · muted")
}

func TestTogglesAndConfigWithTheLastGoodSettingsInForce(t *testing.T) {
	u := installedUser(t, "claude")
	u.ask("api", "cat secret")
	u.AwaitBanner(asks, "cat secret")
	u.ClickRow("Hide details")
	u.AwaitBanner(asks, "Waiting for your answer.")
	rig.Eventually(t, "the menu to hide the command", func() bool {
		_, shown := u.FindRow("secret")
		return !shown
	})

	u.Write(".config/beckon/config.toml", "hide_details = false\n")
	u.AwaitBanner(asks, "cat secret")
	u.AwaitRow("Hide details (set in config.toml)")

	const broken = "hide_details = true\n\nsonuds = false\n"
	u.Write(".config/beckon/config.toml", broken)
	u.AwaitBanner("config.toml has an error", "line 3", "sonuds")
	u.AwaitRow("config.toml has an error")
	u.AwaitBanner(asks, "Waiting for your answer.") // hide_details is valid, and applies
	if u.read(".config/beckon/config.toml") != broken {
		t.Error("Beckon rewrote config.toml")
	}
}

func TestTheDoctorAndUninstallFromTheMenu(t *testing.T) {
	u := newDesktopUser(t)
	const settings = "{\n  \"model\": \"opus\"\n}\n"
	u.Write(".claude/settings.json", "{,}")
	u.startApp()
	u.ClickRow("Install Beckon")
	u.AwaitBanner("could not be installed", "settings.json")
	u.ClickRow("Run the doctor")
	u.AwaitBanner("beckon doctor", "settings.json")

	u.Write(".claude/settings.json", settings)
	u.Run(beckon, "install")
	u.AwaitRow("Uninstall") // the menu follows an install from the command line
	for _, want := range []bool{true, false} {
		rig.Eventually(t, "the login toggle", func() bool {
			return u.AwaitRow("Start at login").Checked == want && u.exists(".config/autostart/beckon.desktop") == want
		})
		if want {
			u.ClickRow("Start at login")
		}
	}
	u.ClickRow("Uninstall")
	u.AwaitBanner("Uninstall Beckon?")
	u.ClickRow("No, keep it")
	rig.Eventually(t, "the question to go", func() bool {
		_, asks := u.FindRow("Uninstall Beckon?")
		return !asks
	})
	if !strings.Contains(u.read(".claude/settings.json"), "beckon-hook") {
		t.Fatal("the hooks went without a yes")
	}
	u.ClickRow("Uninstall")
	u.AwaitRow("Yes, uninstall it")
	u.PressButton("Uninstall")
	u.AwaitBanner("Beckon is uninstalled")
	rig.Eventually(t, "the app to quit", func() bool { return u.running("beckon") == 0 })
	if left := u.Try("find", ".", "-ipath", "*beckon*"); left != "" || u.read(".claude/settings.json") != settings {
		t.Errorf("left behind:\n%s\n%s", left, u.read(".claude/settings.json"))
	}
}

func TestWithNoDesktopItTracksSessionsAndSaysWhyThereIsNoTray(t *testing.T) {
	u := newUser(t)
	u.startApp()
	u.send("api", "Stop")
	u.awaitState("api", "done")
	rig.Eventually(t, "the reason", func() bool { return strings.Contains(u.read("app.out"), "no tray icon: ") })
}
