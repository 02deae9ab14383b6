package e2e

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

// A host runs the real Claude Code with no terminal, as an editor does. It takes the lines of sdk_host.py.
type host struct {
	input  io.Writer
	exited <-chan struct{}
}

func (u *user) openHost(entrypoint string) host {
	u.t.Helper()
	command := u.AgentCommand("claude", "api", entrypoint)
	command[slices.Index(command, rig.Script("claude-offline.sh"))] = rig.Script("sdk_host.py")
	cmd := u.Command(command[0], command[1:]...)
	input := must(cmd.StdinPipe())
	h := host{input, u.Start(cmd)}
	u.t.Cleanup(func() {
		_ = input.Close() // which has it end the CLI
		<-h.exited
	})
	return h
}

func (h host) do(line string) { _, _ = fmt.Fprintln(h.input, line) }

func TestAnEditorsSessionCanBeAnsweredAndItsFinishOutlivesIt(t *testing.T) {
	for _, entrypoint := range []string{"sdk-ts", "claude-vscode"} {
		t.Run(entrypoint, func(t *testing.T) {
			u := installedUser(t, "claude")
			editor := u.openHost(entrypoint)
			editor.do("say BASH " + untilGo)
			u.awaitButtons("touch started", "Allow", "Deny")
			u.awaitHooks(1)
			editor.do("allow")
			u.awaitHooks(0) // while the command still runs
			u.AwaitNoBanner()
			u.Write("api/go", "")
			u.AwaitBanner(done)

			editor.do("say BGAGENT BASH touch sub")
			u.awaitButtons("touch sub", "Allow", "Deny")
			u.Screenshot("host-" + entrypoint)
			readRequest()
			u.PressButton("Allow")
			u.AwaitBanner(done)
			if !u.exists("api/sub") {
				t.Error("the subagent's command did not run")
			}

			editor.do("quit")
			<-editor.exited
			u.wantBanners(asks, done, asks, done)
			u.awaitState("api", "done")
		})
	}
}

func TestASessionThatAnotherStartsStaysOutOfSightUnlessASettingNamesIt(t *testing.T) {
	// A plugin's hook runs a second Claude Code, which hits an API error.
	u, claude := withOwnHook(t, "Stop", `test -n "$NESTED" && exit 0
NESTED=1 CLAUDE_CODE_ENTRYPOINT=sdk-py /proc/$CLAUDE_PID/exe -p "FAIL 500" </dev/null >/dev/null 2>&1; exit 0`)
	claude.Submit("SAY One.")
	u.AwaitBanner(done, "One.")
	if log := u.log(); !strings.Contains(log, "owner=helper") || len(u.sessions()) != 1 {
		t.Errorf("the sessions are %+v, and the log:\n%s", u.sessions(), log)
	}
	u.wantBanners(done)

	u.Write(".config/beckon/config.toml", `always_count = ["sdk-py"]`)
	claude.Submit("SLOW 2")
	u.AwaitBanner("Failed", "500")
}

func TestAMonitorsEventsRaiseNothingUntilItEnds(t *testing.T) {
	u, claude := withClaude(t, "--allowedTools", "Monitor,Bash")
	u.Write("api/events", `for n in 1 2 3; do until test -e "go$n"; do sleep 0.1; done; echo "event $n"; done
until test -e end; do sleep 0.1; done`)
	claude.Submit(`TOOL Monitor {"description":"Numbered-test-events","command":"sh events","timeout_ms":600000,` +
		`"persistent":false}`)
	u.AwaitBanner(done)
	for n := 1; n <= 3; n++ {
		u.Write(fmt.Sprint("api/go", n), "")
		rig.Eventually(t, "the event's turn to end", func() bool {
			return strings.Count(u.Try("sh", "-c", "cat .claude/projects/*/*.jsonl"), `"turn_duration"`) > n
		})
	}
	u.wantBanners(done)
	u.Write("api/end", "")
	rig.Eventually(t, "the end of the monitor",
		func() bool { return strings.HasPrefix(u.titles()[len(u.titles())-1], done) })
	u.wantBanners(done, done)
}
