package app

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"beckon/internal/control"
	"beckon/internal/remote"
	"beckon/internal/state"
)

// A link is the way to one remote, and what is known of it.
type link struct {
	*remote.Link
	connected bool
	problem   string
	made      time.Time        // by the wall clock, so that sleep counts
	told      map[string]int64 // each session's episode when the link was last up, by the remote's key
	prompted  time.Time
}

// justPrompted reports whether a prompt that the remote tells of now can have been typed now.
// It cannot while the link catches up, nor more than twice a second: each one has the app examine the desktop.
func (l *link) justPrompted(now time.Time) bool {
	if l == nil || !l.connected || now.Sub(l.prompted) < time.Second/2 {
		return false
	}
	l.prompted = now
	return true
}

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
	l := &link{made: d.now.Round(0)}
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
				l.problem = problem
				d.lose(l)
			})
		})
	return l
}

func (d *desk) lose(l *link) {
	if l.connected {
		l.told = d.board.Episodes(l.Name)
	}
	l.connected, d.stale = false, true
	d.board.Lose(l.Name, d.now)
}

func (d *desk) takeFrame(l *link, frame control.Frame) {
	switch {
	case frame.Begin:
		d.lose(l)
	case frame.Complete:
		d.board.Sweep(l.Name, d.now)
		l.connected, l.problem, d.stale = true, "", true
	case frame.Report != nil:
		r := *frame.Report
		// What is older than the link may have been announced by an earlier app,
		// and a long outage takes off the board what this one has announced.
		episode, told := l.told[r.Key]
		r.Quiet = r.Quiet || r.Age > d.now.Sub(l.made) || told && episode == r.Episode
		d.board.Mirror(l.Name, r, d.clues[l.Name][r.Key], d.now)
	}
}

// saveClues keeps a remote's clues for the next start, and drops those of remotes that were removed.
func (d *desk) saveClues(host string) {
	clues := state.Clues{}
	for name := range d.links {
		clues[name] = d.clues[name]
	}
	clues[host] = d.board.Clues(host)
	d.clues = clues
	d.store.write("clues", func() error { return state.SaveClues(d.store.dir, clues) })
}

func (d *desk) linkStates() (states []control.Link) {
	for name, l := range d.links {
		states = append(states, control.Link{Name: name, Connected: l.connected, Problem: l.problem})
	}
	slices.SortFunc(states, func(a, b control.Link) int { return cmp.Compare(a.Name, b.Name) })
	return states
}
