package app

import (
	"cmp"
	"log/slog"
	"slices"

	"beckon/internal/control"
	"beckon/internal/remote"
	"beckon/internal/state"
)

// A link is the way to one remote, and what is known of it.
type link struct {
	*remote.Link
	connected bool
	caughtUp  bool // at least once since the app started
	problem   string
}

func (l *link) isConnected() bool { return l != nil && l.connected }

// reloadRemotes reads the commands from the state file: no message on the socket may carry one.
func (d *desk) reloadRemotes() error {
	stored, err := state.Load(d.store.dir)
	if err == nil {
		d.do(func() { d.setRemotes(stored.Remotes) })
	}
	return err
}

// setRemotes returns a channel for each link that it ends, which closes when the command is gone.
func (d *desk) setRemotes(remotes []state.Remote) (ending []<-chan struct{}) {
	for name, l := range d.links {
		if !slices.ContainsFunc(remotes, func(r state.Remote) bool { return r.Name == name && slices.Equal(r.Command, l.Command) }) {
			ending = append(ending, l.Close())
			delete(d.links, name)
			d.board.Lose(name, d.now)
			d.board.Sweep(name, d.now)
		}
	}
	for _, r := range remotes {
		if d.links[r.Name] == nil && r.Name != "" {
			d.links[r.Name] = d.connect(r)
		}
	}
	d.stale = true
	return ending
}

func (d *desk) connect(r state.Remote) *link {
	l := &link{}
	ifCurrent := func(work func()) {
		d.post(func() {
			if d.links[r.Name] == l {
				work()
			}
		})
	}
	lastProblem := ""
	l.Link = remote.Connect(r,
		func(frame control.Frame) { ifCurrent(func() { d.takeFrame(l, frame) }) },
		func(problem string) {
			if problem != lastProblem {
				slog.Warn("a remote is not connected", "name", r.Name, "reason", problem)
			}
			lastProblem = problem
			ifCurrent(func() {
				l.connected, l.problem, d.stale = false, problem, true
				d.board.Lose(r.Name, d.now)
			})
		})
	return l
}

func (d *desk) takeFrame(l *link, frame control.Frame) {
	switch {
	case frame.Begin:
		d.board.Lose(l.Name, d.now)
	case frame.Complete:
		d.board.Sweep(l.Name, d.now)
		l.connected, l.caughtUp, l.problem, d.stale = true, true, "", true
	case frame.Report != nil:
		// What had finished before this app first asked may have been announced by the one before it.
		frame.Report.Quiet = frame.Report.Quiet || !l.caughtUp
		d.board.Mirror(l.Name, *frame.Report, d.now)
	}
}

func (d *desk) linkStates() (states []control.Link) {
	for name, l := range d.links {
		states = append(states, control.Link{Name: name, Connected: l.connected, Problem: l.problem})
	}
	slices.SortFunc(states, func(a, b control.Link) int { return cmp.Compare(a.Name, b.Name) })
	return states
}
