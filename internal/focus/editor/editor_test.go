package editor

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"beckon/internal/dev/rig"
)

func TestATabIsWatchedOnlyOnEvidence(t *testing.T) {
	const shell, otherShell, chat = 10, 11, 12
	start := time.Now()
	at := func(seconds float64) time.Time { return start.Add(time.Duration(seconds * float64(time.Second))) }
	typed := Input{Last: at(9.9), InSession: at(10)}
	clicked := Input{Last: at(20)}
	use := func(terminal int) func(*Report) { return func(r *Report) { r.Active = terminal } }
	obey := func(r *Report) { r.Shown++ }
	type change = func(*Report)

	for name, c := range map[string]struct {
		before, after change // at 5 s and at 20 s
		tab           int
		input         Input
		want          bool
	}{
		"the prompt was the last input":      {tab: shell, input: typed, want: true},
		"and so it was in a panel":           {tab: chat, input: typed, want: true},
		"active and focused, and no more":    {tab: shell, input: Input{Last: at(10)}},
		"a key since may have hidden it":     {tab: shell, input: Input{Last: at(11), InSession: at(10)}},
		"the prompt came from elsewhere":     {tab: shell, input: Input{Last: at(6), InSession: at(10)}},
		"the last input is not known":        {tab: shell, input: Input{InSession: at(10)}},
		"another terminal is active":         {tab: otherShell, input: typed},
		"another window has the keyboard":    {tab: shell, input: typed, before: func(r *Report) { r.Focused = false }},
		"a tab has opened by itself":         {tab: shell, input: typed, after: func(r *Report) { r.Switches++ }},
		"only an order has been carried out": {tab: shell, input: typed, after: obey, want: true},
		"the user has just picked it":        {tab: otherShell, input: clicked, after: use(otherShell), want: true},
		"the user picked it, and then typed": {tab: otherShell, input: Input{Last: at(25)}, after: use(otherShell)},
		"picking a terminal shows no panel":  {tab: chat, input: clicked, after: use(otherShell)},
		"the user has come back to its window": {
			tab: shell, input: clicked,
			before: func(r *Report) { r.Focused = false }, after: func(r *Report) { r.Focused = true },
		},
		"it became active as another closed": {tab: otherShell, input: clicked, after: func(r *Report) {
			r.Active = otherShell
			r.Terminals = []int{otherShell}
		}},
	} {
		w := &Window{}
		report := Report{Process: 1, Terminals: []int{shell, otherShell}, Active: shell, Focused: true}
		w.take(report, at(0))
		if c.before != nil {
			c.before(&report)
			w.take(report, at(5))
		}
		if c.after != nil {
			c.after(&report)
			w.take(report, at(20))
		}
		if got := w.Watched(c.tab, c.input); got != c.want {
			t.Errorf("%s: watched is %v", name, got)
		}
	}
}

func TestLostEvidenceDoesNotComeBack(t *testing.T) {
	prompt := time.Now()
	w := &Window{}
	w.take(Report{Process: 1, Terminals: []int{10}, Active: 10, Focused: true}, prompt.Add(-time.Minute))
	for _, last := range []time.Time{prompt.Add(3 * time.Second), prompt} {
		if w.Watched(10, Input{Last: last, InSession: prompt}) {
			t.Errorf("it is watched with the last input %v after the prompt", last.Sub(prompt))
		}
	}
}

// connect plays a window until the test ends. It returns its side of the connection, once it has been greeted.
func connect(t *testing.T) (reports io.WriteCloser, orders <-chan any) {
	reader, writer := io.Pipe()
	sent := make(chan any, 8)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = Serve(reader, func(o any) error {
			sent <- o
			return nil
		})
	}()
	t.Cleanup(func() {
		_ = writer.Close()
		<-ended
	})
	<-sent
	return writer, sent
}

func say(reports io.Writer, line string) { _, _ = io.WriteString(reports, line+"\n") }

func TestTheNewestWindowWithATerminalCountsUntilItHangsUp(t *testing.T) {
	old, _ := connect(t)
	say(old, `{"process": 1, "terminals": [10]}`)
	reloaded, _ := connect(t)
	say(reloaded, `{"process": 2, "terminals": [10]}`)
	foundIn := func(process int) func() bool {
		return func() bool { return Find(10, 99) != nil && Find(10, 99).Report().Process == process }
	}
	rig.Eventually(t, "the new window", foundIn(2))
	if Find(11, 99) != nil || Find(11, 2) != Find(10, 99) {
		t.Error("a tab that is no terminal must be found by its parent, and only so")
	}
	_ = reloaded.Close()
	rig.Eventually(t, "the old window", foundIn(1))
}

func TestShowWaitsForTheWindowsWord(t *testing.T) {
	reports, orders := connect(t)
	say(reports, `{"process": 1, "terminals": [10], "active": 10}`)
	rig.Eventually(t, "the window", func() bool { return Find(10, 99) != nil })
	w := Find(10, 99)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := w.Show(ctx, 10); err == nil {
		t.Error("a window that did not answer has shown its terminal")
	}
	<-orders

	shown := make(chan error)
	go func() { shown <- w.Show(t.Context(), 10) }()
	if got := <-orders; got != (order{ID: 2, Terminal: 10}) {
		t.Errorf("the order is %+v", got)
	}
	say(reports, `{"process": 1, "terminals": [10], "active": 10, "shown": 2}`)
	if err := <-shown; err != nil {
		t.Error(err)
	}
}

func TestWhatIsNoReportEndsTheConnection(t *testing.T) {
	discard := func(any) error { return nil }
	for line, want := range map[string]error{
		`nonsense`:                           errBadReport,
		`{"terminals": [10]}`:                errBadReport,
		`{"process": 1, "terminals": "all"}`: errBadReport,
		`{"process": 1, "name": "` + strings.Repeat("x", maxReport) + `"}`: bufio.ErrTooLong,
	} {
		if err := Serve(strings.NewReader(line+"\n"), discard); !errors.Is(err, want) {
			t.Errorf("%.40s: got %v, want %v", line, err, want)
		}
	}
	for range maxWindows {
		connect(t)
	}
	if err := Serve(strings.NewReader(""), discard); !errors.Is(err, errTooMany) {
		t.Errorf("one window too many: got %v", err)
	}
}
