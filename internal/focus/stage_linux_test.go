package focus

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
	"beckon/internal/focus/query"
	"beckon/internal/sys/proc"
)

// standInScript is a shell that runs a sleeping agent, and records the lines typed into it.
const standInScript = `sleep 600 &
echo $! >"$HOME/$1.new" && mv "$HOME/$1.new" "$HOME/$1.pid"
while read -r line; do echo "$line" >>"$HOME/$1.typed"; done
`

// A stage is a scratch account whose terminals run stand-ins for agents.
type stage struct {
	*rig.Account
	t     *testing.T
	typed int
}

func newStage(t *testing.T, account *rig.Account) *stage {
	account.Write("agent", standInScript)
	account.Env = append(account.Env, "SHELL=/bin/sh")
	return &stage{Account: account, t: t}
}

// startX11 starts a desktop for a test that runs beside others.
func startX11(t *testing.T, programs ...string) (*stage, *rig.Desktop) {
	t.Parallel()
	rig.Need(t, programs...)
	d := rig.StartDesktop(t)
	return newStage(t, d.Account), d
}

// agent is the command line of a stand-in, after the given words.
func (s *stage) agent(name string, before ...string) []string {
	return slices.Concat(before, []string{"/bin/sh", filepath.Join(s.Home, "agent"), name})
}

func (s *stage) start(command []string) { s.Start(s.Command(command[0], command[1:]...)) }

func (s *stage) run(command []string) string { return s.Run(command[0], command[1:]...) }

func (s *stage) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.Home, name))
	return strings.TrimSpace(string(data))
}

// A standIn is a stand-in for an agent that has started.
type standIn struct {
	Target
	name string
	pid  int
}

func (s *stage) standIn(name string) standIn {
	s.t.Helper()
	var pid int
	rig.Eventually(s.t, "agent "+name, func() bool {
		pid, _ = strconv.Atoi(s.read(name + ".pid"))
		info, _ := proc.Lookup(pid)
		env, _ := proc.Environ(pid) // a new program has its name before its variables
		return info.Name == "sleep" && len(env) > 0
	})
	return standIn{Target{Place: Locate(pid, nil)}, name, pid}
}

// open runs a command that opens a window with the named stand-in, and waits
// until front names a new window.
func (s *stage) open(front func() string, name string, command ...string) (standIn, string) {
	s.t.Helper()
	before := front()
	var window string
	s.start(s.agent(name, command...))
	rig.Eventually(s.t, "the window of "+name, func() bool {
		window = front()
		return window != "" && window != before
	})
	return s.standIn(name), window
}

func (s *stage) raise(who standIn) {
	s.t.Helper()
	if err := Raise(s.t.Context(), who.Target); err != nil {
		s.t.Fatalf("raising %s: %v", who.name, err)
	}
}

// reach raises a session on X11, and sees that what the user types arrives there.
func (s *stage) reach(who standIn) {
	s.t.Helper()
	s.raise(who)
	s.typeInto(who)
}

func (s *stage) typeInto(who standIn) {
	s.t.Helper()
	s.typed++
	line := strconv.Itoa(s.typed)
	rig.Eventually(s.t, "keys to arrive in "+who.name, func() bool {
		arrived := func() bool { return strings.HasSuffix(s.read(who.name+".typed"), line) }
		s.Run("xdotool", "type", line+"\n")
		return query.Await(s.t.Context(), query.TitleLimit/4, arrived)
	})
}

// watching waits until the first session is watched, and the others are not.
func (s *stage) watching(who standIn, others ...standIn) {
	s.t.Helper()
	rig.Eventually(s.t, who.name+" to be watched", func() bool {
		return Watched(s.t.Context(), []Target{who.Target})[0]
	})
	s.notWatching(others...)
}

func (s *stage) notWatching(sessions ...standIn) {
	s.t.Helper()
	var targets []Target
	for _, who := range sessions {
		targets = append(targets, who.Target)
	}
	if i := slices.Index(Watched(s.t.Context(), targets), true); i >= 0 {
		s.t.Fatalf("%s counts as watched", sessions[i].name)
	}
}

func (s *stage) unreachable(who standIn, reason string) Unreachable {
	s.t.Helper()
	err := Raise(s.t.Context(), who.Target)
	got, ok := errors.AsType[*Unreachable](err)
	if !ok || !strings.Contains(got.Reason, reason) {
		s.t.Fatalf("raising %s gave %v, want the reason %q", who.name, err, reason)
	}
	return *got
}

func (s *stage) explains(who standIn, summary, fix string) {
	s.t.Helper()
	got := Explain(s.t.Context(), who.Place)
	if got.Summary != summary || !strings.Contains(got.Fix, fix) || fix == "" && got.Fix != "" {
		s.t.Errorf("Explain = %+v, want %q with the fix %q", got, summary, fix)
	}
}

// end kills a process that the test started, and waits until it is gone.
func (s *stage) end(pid int) {
	s.t.Helper()
	info, err := proc.Lookup(pid)
	if err != nil {
		s.t.Fatal(err)
	}
	process, _ := os.FindProcess(pid)
	_ = process.Kill()
	rig.Eventually(s.t, "the process to end", func() bool { return !proc.Alive(info.Process) })
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// set changes a variable until the test ends. Such a test cannot run beside others.
func set[T any](t *testing.T, variable *T, value T) {
	usual := *variable
	t.Cleanup(func() { *variable = usual })
	*variable = value
}

// titleSequence is what a program writes to its terminal to set the title.
func titleSequence(title string) string { return "\x1b]2;" + title + "\a" }
