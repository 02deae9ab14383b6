package mac

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strconv"

	"al.essio.dev/pkg/shellescape"

	"beckon/internal/dev/rig"
	"beckon/internal/sys/proc"
)

// Terminal plays Apple's Terminal with two tabs. The first runs a command on a real tty.
type Terminal struct {
	mac *Mac
	pid string
	tty string
}

const otherTab = "/dev/ttys999"

// tabs is the state that the stand-in for osascript keeps. In Terminal, the id of a tab is its tty.
type tabs struct {
	Tabs  []tab
	Front string
}

type tab struct{ ID, TTY string }

// OpenTerminal runs a command in a Terminal that is in the background, and shows its other tab.
func (m *Mac) OpenTerminal(command ...string) *Terminal {
	m.T.Helper()
	script, _ := exec.LookPath("script")
	program := filepath.Join(m.Dir, "Terminal")
	m.Run("cp", script, program)
	cmd := m.Command(program, "-qfc", "exec "+shellescape.QuoteCommand(command), "/dev/null")
	cmd.Env = append(cmd.Env, "TERM=xterm")
	_, _ = cmd.StdinPipe() // open until it ends
	m.Start(cmd)

	t := &Terminal{mac: m, pid: strconv.Itoa(cmd.Process.Pid)}
	rig.Eventually(m.T, "the tab", func() bool {
		for _, p := range proc.All() {
			if p.Parent == cmd.Process.Pid {
				t.tty = p.TTY
			}
		}
		return t.tty != ""
	})
	m.Set("terminal", t.pid)
	t.Leave()
	return t
}

// Leave selects the other tab, and then goes to another app.
func (t *Terminal) Leave() {
	t.selectTab(otherTab)
	t.mac.Set(Front, "")
}

// Enter selects the command's tab, and then brings Terminal to the front.
func (t *Terminal) Enter() {
	t.selectTab(t.tty)
	t.mac.Set(Front, t.pid)
}

func (t *Terminal) selectTab(id string) {
	state, _ := json.Marshal(tabs{Tabs: []tab{{t.tty, t.tty}, {otherTab, otherTab}}, Front: id})
	t.mac.Set("tabs", string(state))
}

// AwaitFront waits until the command's tab has the keyboard.
func (t *Terminal) AwaitFront() {
	t.mac.T.Helper()
	rig.Eventually(t.mac.T, "the session's tab", func() bool {
		var state tabs
		_ = json.Unmarshal([]byte(t.mac.Get("tabs")), &state)
		return state.Front == t.tty && t.mac.Get(Front) == t.pid
	})
}
