package trust

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"beckon/internal/dev/rig"
	"beckon/internal/session"
	"beckon/internal/sys/proc"
)

// sleeper stands in for the inbox's program.
const sleeper = "/bin/sleep"

// startUnderShell has a shell run a script, and returns the shell and the sleeper that the script starts.
func startUnderShell(t *testing.T, script string) (shell session.Process, pid int) {
	path := filepath.Join(t.TempDir(), "script")
	if err := os.WriteFile(path, []byte(script+"\nexit\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("bash", path)
	cmd.Env = []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	rig.Eventually(t, "the sleeper", func() bool {
		for _, p := range proc.All() {
			if group, _ := syscall.Getpgid(p.PID); p.Name == "sleep" && group == cmd.Process.Pid {
				pid = p.PID
			}
		}
		return pid != 0
	})
	info, _ := proc.Lookup(cmd.Process.Pid)
	return info.Process, pid
}

func TestConsentIsTiedToTheShellThatStartedTheInbox(t *testing.T) {
	for script, byShell := range map[string]bool{
		"sleep 600":                          true,
		"sh -c 'sleep 600; exit'":            true,
		"timeout --foreground 600 sleep 600": false, // another program stands between, and could be typing
	} {
		shell, pid := startUnderShell(t, script)
		c := Examine(pid, sleeper, nil)
		want := c.Process
		if byShell {
			want = shell
		}
		if c.Barred != "" || c.Starter.Process != want {
			t.Errorf("%s: got %+v, want the starter %v", script, c, want)
		}
	}
}

func TestWhatDescendsFromAnAgentIsBarred(t *testing.T) {
	for _, script := range []string{
		`(exec -a claude bash -c 'sleep 600; exit')`,
		`(exec -a codex bash -c 'sleep 600; exit')`,
		`(CLAUDE_CODE_CHILD_SESSION=1 sleep 600 &)`, // its parent leaves
		`GEMINI_CLI=1 bash -c 'env -i /bin/sleep 600; exit'`,
	} {
		_, pid := startUnderShell(t, script)
		if c := Examine(pid, sleeper, nil); c.Barred != barredAgent || !FromAgent(pid, nil) {
			t.Errorf("%s: got %+v", script, c)
		}
	}
	renamedAgent, pid := startUnderShell(t, "sleep 600")
	if c := Examine(pid, sleeper, []session.Process{renamedAgent}); c.Barred != barredAgent {
		t.Errorf("under a session's process: got %+v", c)
	}
}

func TestOnlyTheInboxOrACopyOfItIsAdmitted(t *testing.T) {
	_, pid := startUnderShell(t, "sleep 600")
	program, err := os.ReadFile(sleeper)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "beckon-inbox")
	for _, want := range []string{"", barredProgram} {
		if err := os.WriteFile(path, program, 0o600); err != nil {
			t.Fatal(err)
		}
		if c := Examine(pid, path, nil); c.Barred != want {
			t.Errorf("got %q, want %q", c.Barred, want)
		}
		program[len(program)/2]++
	}
	if c := Examine(0, sleeper, nil); c.Barred != barredUnknown {
		t.Errorf("with no process: got %q", c.Barred)
	}
}
