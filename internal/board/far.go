package board

import (
	"cmp"
	"strings"
	"time"

	"beckon/internal/agenda"
	"beckon/internal/event"
	"beckon/internal/focus"
)

// MaxPerRemote is how many sessions one remote may have on the board.
const MaxPerRemote = 500

// far is a session on another machine, whose own board has done the judging.
type far struct {
	face    Face
	visited int64     // the episode that the user has seen
	lostAt  time.Time // when the link went, until the relay reports the session again
}

// Report describes a session of this machine for an app on another.
func (s Session) Report(now time.Time) event.Report {
	o := s.Origin
	return event.Report{
		Key: s.Key, Gone: s.Gone, Quit: s.Quit, ID: o.ID, Agent: o.Agent, Dir: o.Dir, Root: o.Root, Worktree: o.Worktree, Title: s.Title,
		State: s.State, Need: s.Need, Cause: s.Cause, Detail: s.Detail, Open: s.Open, Quiet: s.Quiet,
		Episode: s.Episode, Prompt: s.Prompt, Age: now.Sub(s.Since), Took: s.Took,
	}
}

// FarKey is the key under which the session's own machine knows it.
func (s Session) FarKey() string { return strings.TrimPrefix(s.Key, farPrefix(s.Host)) }

func farPrefix(host string) string { return "@" + host + "/" }

// Mirror takes a remote's report. The host is part of the key, so a remote can touch only its own sessions.
// A session that is new to the board starts with the clue.
func (b *Board) Mirror(host string, r event.Report, clue focus.Clue, now time.Time) {
	key := farPrefix(host) + r.Key
	s := b.sessions[key]
	if s == nil {
		if r.Gone || len(b.byHost[host]) >= MaxPerRemote {
			return
		}
		origin := event.Origin{Agent: r.Agent, ID: r.ID, Dir: r.Dir, Root: r.Root, Worktree: r.Worktree}
		s = &session{key: key, host: host, origin: origin, clue: clue, far: &far{}}
		if b.byHost[host] == nil {
			b.byHost[host] = map[*session]bool{}
		}
		b.byHost[host][s] = true
		b.add(s)
	}
	if r.Gone {
		s.leave(now, r.Quit)
	}
	s.far.take(r, now)
	b.review(s, now)
}

func (f *far) take(r event.Report, now time.Time) {
	f.lostAt = time.Time{}
	if f.visited != 0 && f.visited == r.Episode {
		return
	}
	face := Face{
		State: r.State, Need: r.Need, Cause: r.Cause, Detail: r.Detail, Title: r.Title, Open: r.Open, Quiet: r.Quiet,
		Episode: r.Episode, Prompt: cmp.Or(r.Prompt, f.face.Prompt), Since: now.Add(-r.Age), Took: r.Took,
	}
	if face.State == f.face.State && face.Episode == f.face.Episode {
		// A new relay may remember less of the matter than its predecessor told.
		face.Since, face.Detail, face.Took = f.face.Since, cmp.Or(face.Detail, f.face.Detail), cmp.Or(face.Took, f.face.Took)
	}
	f.face = face
}

func (f *far) visit(now time.Time) {
	if f.face.State == event.Done || f.face.State == event.Failure {
		f.visited = f.face.Episode
		f.face = Face{State: event.Idle, Title: f.face.Title, Prompt: f.face.Prompt, Since: now}
	}
}

// Episodes returns the latest episode of each of a remote's sessions, by the remote's own key.
func (b *Board) Episodes(host string) map[string]int64 {
	return byFarKey(b, host, func(s *session) int64 { return cmp.Or(s.far.face.Episode, s.far.visited) })
}

// Clues returns their clues in the same way.
func (b *Board) Clues(host string) map[string]focus.Clue {
	return byFarKey(b, host, func(s *session) focus.Clue { return s.clue })
}

func byFarKey[T any](b *Board, host string, value func(*session) T) map[string]T {
	values := map[string]T{}
	for s := range b.byHost[host] {
		values[strings.TrimPrefix(s.key, farPrefix(host))] = value(s)
	}
	return values
}

// Lose says that a remote's link is down. Its sessions stay as they were, which is still the best guess.
func (b *Board) Lose(host string, now time.Time) {
	for s := range b.byHost[host] {
		if s.far.lostAt.IsZero() {
			s.far.lostAt = now
			b.review(s, now)
		}
	}
}

// Sweep removes the sessions that a remote has not reported since its link was lost.
func (b *Board) Sweep(host string, now time.Time) {
	for s := range b.byHost[host] {
		if !s.far.lostAt.IsZero() {
			b.dismiss(s, now)
		}
	}
}

func (s *session) expireFar(clock *agenda.Clock) {
	if !s.far.lostAt.IsZero() && clock.Passed(s.far.lostAt.Add(linger)) {
		s.leave(clock.Now, false)
	}
}
