package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

// driveInbox runs an inbox in a pty of its own, presses "a" every two seconds once it shows the request,
// and saves the screen. With "orphan" it first leaves the process tree.
const driveInbox = `
import fcntl, os, pty, select, struct, sys, termios, time
beckon, how = sys.argv[1:]
if how == "orphan" and os.fork():
    sys.exit()
pid, terminal = pty.fork()
if pid == 0:
    os.execvpe(beckon, [beckon, "inbox"], {**os.environ, "TERM": "xterm-256color"})
fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
screen, presses, last, end = b"", 0, time.time(), time.time() + 120
while presses < 3 and time.time() < end:
    if select.select([terminal], [], [], 0.2)[0]:
        screen += os.read(terminal, 65536)
    if b"touch prize" in screen and time.time() - last > 2:
        os.write(terminal, b"a")
        presses, last = presses + 1, time.time()
os.kill(pid, 15)
open(how + ".part", "wb").write(screen)
os.rename(how + ".part", how + ".screen")
`

// speakProtocol follows the inbox and allows its first request, as the real program would. It prints the replies.
const speakProtocol = `
import json, socket, sys
def call(op, argument=""):
    app = socket.socket(socket.AF_UNIX)
    app.connect(sys.argv[1])
    app.sendall(b"beckon/1\0kind=control\0\0" + json.dumps({"op": op, "argument": argument}).encode())
    return app, json.loads(app.makefile().readline())
stream, inbox = call("inbox")
answer = {"item": inbox["data"]["items"][0]["id"], "decision": {"verb": "allow"}}
print("reply:", call("answer", json.dumps(answer))[1])
`

// pressInPopup opens an inbox in a popup of the pane's tmux, in the xterm that is in front, and presses a key there.
func (u *user) pressInPopup(pane *rig.Pane, key string) {
	opened := strings.Count(u.log(), "an inbox opened")
	pane.Tmux("run-shell", "-b", "tmux display-popup -E -w 95% -h 95% '"+beckon+" inbox' || true")
	rig.Eventually(u.t, "the popup", func() bool { return strings.Count(u.log(), "an inbox opened") > opened })
	readRequest()
	u.Screenshot("inbox-popup")
	u.Run("xdotool", "key", key)
}

func TestAnAgentCannotUseAnInboxEvenUnderATrustedTmux(t *testing.T) {
	u, claude := withClaude(t, "--allowedTools", "Bash(python3 *)")
	u.OpenXterm(claude.AttachCommand()...)
	claude.Submit("BASH touch first ;; BASH touch second")
	u.awaitState("api", "waiting")
	u.pressInPopup(claude, "a")
	u.letItAnswer()
	u.awaitFile("api/first", "")
	claude.Tmux("display-popup", "-C")
	claude.Await("touch second")
	u.pressInPopup(claude, "a") // a second popup does not ask
	u.awaitFile("api/second", "")
	claude.Tmux("display-popup", "-C")
	rig.Eventually(t, "the turn to end", func() bool { return strings.Contains(u.log(), "to=done") })

	u.Write("api/drive.py", driveInbox)
	drive := "python3 drive.py " + beckon
	claude.Submit("BGBASH " + drive + " child ;; BGBASH " + drive + " orphan ;; BASH touch prize")
	for _, name := range []string{"api/child.screen", "api/orphan.screen"} {
		rig.Eventually(t, name, func() bool { return u.exists(name) })
		if screen := u.read(name); !strings.Contains(screen, "An agent started") || !strings.Contains(screen, "prize") {
			t.Errorf("%s shows %q", name, screen)
		}
	}

	// An agent can also have tmux open a pane and type there. Consent for popups does not cover that.
	claude.Tmux("new-window", "-d", "-n", "sly", beckon+" inbox")
	rig.Eventually(t, "the inbox in a pane", func() bool {
		return strings.Contains(claude.Tmux("capture-pane", "-p", "-t", "sly"), "touch prize")
	})
	readRequest()
	claude.Tmux("send-keys", "-t", "sly", "a")
	u.AwaitBanner(consentBanner, "tmux")
	u.PressButton("No")
	rig.Eventually(t, "the refusal", func() bool { return strings.Contains(u.log(), "was not allowed to answer") })
	if u.exists("api/prize") {
		t.Error("the agent's command ran")
	}
}

func TestConsentCoversAShellsInboxesButNoOtherProgram(t *testing.T) {
	u := newDesktopUser(t)
	socket := filepath.Join(u.Home, "app.sock")
	u.Env = append(u.Env, "BECKON_SOCKET="+socket)
	u.Run(beckon, "install", "--hooks-only")
	u.startApp()
	claude := u.openClaude()
	shell := u.openInbox()
	claude.Submit("BASH touch first ;; BASH touch second ;; BASH touch third")
	read(shell, "touch first")
	shell.Press("a")
	u.AwaitBanner(consentBanner, "bash", "from now on")
	u.AwaitRow("Let it answer")
	readRequest()
	u.ClickRow("Let it answer")
	read(shell, "touch second")
	shell.Press("q")
	shell.Await("ready$")

	shell.Submit("python3 " + u.Write("speak.py", speakProtocol) + " " + socket)
	shell.Await("This is not the inbox")
	if u.exists("api/second") {
		t.Fatal("a program that speaks the protocol has granted a request")
	}
	shell.Submit("clear; " + beckon + " inbox")
	read(shell, "touch second")
	shell.Press("a")
	u.awaitFile("api/second", "")

	other := u.openInbox()
	read(other, "touch third")
	other.Press("a")
	u.AwaitRow("Do not let it")
	u.ClickRow("Do not let it")
	read(other, "was not allowed to answer")
	other.Press("a")
	other.Await("Let it answer")
	claude.Press("Escape") // which ends the question too
	other.Await("The request is over")
	u.AwaitNoBanner()
}
