package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"beckon/internal/dev/rig"
)

// withBlockingHook is a user whose own slow hook sends the agent back to work once, after its first reply.
func withBlockingHook(t *testing.T, agent, settings, hookEvent string) *user {
	u := newDesktopUser(t)
	script := u.Write("own-hook.sh", `cat >/dev/null; test -e blocked && exit 0
touch blocked; sleep 3; echo 'SAY Really done.' >&2; exit 2`)
	u.Write(settings, `{"hooks": {"`+hookEvent+`": [{"hooks": [{"type": "command", "command": "sh `+script+`"}]}]}}`)
	u.Run(beckon, "install", "--hooks-only", "--agent", agent)
	u.startApp()
	return u
}

func TestCodexIsDoneOnlyAtTheRealEnd(t *testing.T) {
	u := withBlockingHook(t, "codex", ".codex/hooks.json", "Stop")
	codex := u.openCodex()
	codex.Submit("SAY Not yet.")
	u.AwaitBanner("Done · api · Codex", "Really done.")

	codex.Submit("BASH " + untilGo + " ;; SAY Ran.")
	u.AwaitBanner("Needs permission", "touch started")
	codex.Await("Yes, proceed")
	codex.Press("y")
	u.awaitState("api", "working") // while the command still runs
	u.AwaitNoBanner()
	u.Write("api/go", "")
	u.AwaitBanner("Done · api · Codex", "Ran.")

	codex.Submit("/goal Make it work")
	u.AwaitBanner("Done · api · Codex", "Goal met.")

	codex.Submit("/plan")
	codex.Await("Plan mode")
	codex.Submit("PLAN")
	codex.Await("Implement this plan?")
	u.AwaitBanner("Has a plan to review", "Test plan")
	u.Screenshot("codex-plan")
	u.wantSessionBanners("Codex", "Done", "Needs permission", "Done", "Done", "Has a plan to review")
}

func TestGeminiIsDoneOnlyAtTheRealEnd(t *testing.T) {
	u := withBlockingHook(t, "gemini", ".gemini/settings.json", "AfterAgent")
	gemini := u.openGemini()
	gemini.Submit("SAY Not yet.")
	u.AwaitBanner("Done · api · Gemini", "Really done.")

	gemini.Submit("BASH " + untilGo + " ;; SAY Ran.")
	u.AwaitBanner("Needs permission", "touch started")
	gemini.Await("Allow once")
	gemini.Press("Enter")
	u.awaitState("api", "working") // while the command still runs
	u.Write("api/go", "")
	u.AwaitBanner("Done · api · Gemini", "Ran.")
	u.wantSessionBanners("Gemini", "Done", "Needs permission", "Done")
}

func TestCodexUnderAnotherNameFailsWhenKilled(t *testing.T) {
	u := installedUser(t, "codex")
	command := u.AgentCommand("codex", "api")
	programs, _ := filepath.Glob(os.Getenv("BECKON_TEST_AGENTS") + "/node_modules/@openai/codex-*/vendor/*/bin/codex")
	if len(programs) == 0 {
		rig.Missing(t, "Codex's own program is not in the folder BECKON_TEST_AGENTS")
	}
	renamed := filepath.Join(u.Home, "my-agent")
	u.Run("ln", "-s", programs[0], renamed)
	isProgram := func(word string) bool { return strings.HasPrefix(word, "CODEX_BIN=") }
	command[slices.IndexFunc(command, isProgram)] = "CODEX_BIN=" + renamed

	codex := u.StartPane(command...)
	trustHooks(codex)
	awaitCodex(t, codex).Submit("BASH touch x")
	u.AwaitBanner("Needs permission", "touch x")
	_ = syscall.Kill(codex.PID(), syscall.SIGKILL)
	u.AwaitBanner("Failed · api · Codex", "ended while it was working")
}
