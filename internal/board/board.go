// Package board turns events into the state of each session. It is pure: it does
// no I/O, and time is an argument.
//
// Hooks say what happened and why; the status file and the process say whether it
// still holds. facts.go and requests.go record what each source said, and judge.go concludes.
package board

import (
	"slices"
	"time"

	"beckon/internal/agenda"
	"beckon/internal/event"
	"beckon/internal/focus"
	"beckon/internal/proc"
)

// MaxSessions is how many sessions a board takes; it ignores any more.
const MaxSessions = 5000

// Board holds the sessions. One goroutine owns it.
type Board struct {
	sessions  map[string]*session   // by key, with those that have just gone
	byID      map[string][]*session // one id can be open in several processes
	byProcess map[proc.Process]*session
	byHost    map[string]map[*session]bool
	census    census
	deadlines agenda.Agenda[*session]

	news News
}

// News is what has changed since the last call of Board.News.
type News struct {
	Changed   []Session
	Released  []string // tokens of hooks that must no longer be held
	Forgotten []string // keys of sessions that need no more watching
}

// New returns an empty board.
func New() *Board {
	return &Board{
		sessions:  map[string]*session{},
		byID:      map[string][]*session{},
		byProcess: map[proc.Process]*session{},
		byHost:    map[string]map[*session]bool{},
		census:    census{sessions: map[trait]int{}, suffixes: map[trait]int{}},
	}
}

// Apply takes events that happened together, and judges each session after the last of its own.
func (b *Board) Apply(now time.Time, events ...event.Event) {
	var touched []*session
	for _, e := range events {
		s := b.sessionFor(e, now)
		if s == nil {
			b.release(e.Request.Token)
			if key := e.Origin.Key(); b.sessions[key] == nil {
				b.news.Forgotten = append(b.news.Forgotten, key)
			}
			continue
		}
		s.record(e, now)
		touched = append(touched, s)
	}
	for _, s := range slices.Compact(touched) {
		b.review(s, now)
	}
}

// Advance draws the conclusions that were waiting for time to pass.
func (b *Board) Advance(now time.Time) {
	for _, s := range b.deadlines.Due(now) {
		b.review(s, now)
	}
}

// Next is when Advance has something to do, or the zero time.
func (b *Board) Next() time.Time { return b.deadlines.Next() }

// News returns what has changed, and forgets it.
func (b *Board) News() News {
	news := b.news
	b.news = News{}
	return news
}

// Visit says that the user has been to the session, which clears a finish or a failure.
func (b *Board) Visit(key string, now time.Time) {
	if s := b.sessions[key]; s != nil {
		s.visit(now)
		b.review(s, now)
	}
}

// SetClue records what was in front when the user last typed a prompt.
func (b *Board) SetClue(key string, clue focus.Clue, now time.Time) {
	if s := b.sessions[key]; s != nil {
		s.clue = clue
		b.review(s, now)
	}
}

// Session returns the session with that key.
func (b *Board) Session(key string) (Session, bool) {
	if s := b.sessions[key]; s != nil && !s.face.Gone {
		return b.view(s), true
	}
	return Session{}, false
}

// Sessions lists them all, most urgent first.
func (b *Board) Sessions() []Session {
	list := make([]Session, 0, len(b.sessions))
	for _, s := range b.sessions {
		if !s.face.Gone {
			list = append(list, b.view(s))
		}
	}
	slices.SortFunc(list, moreUrgent)
	return list
}

func (b *Board) view(s *session) Session {
	return Session{Face: s.face, Key: s.key, Host: s.host, Origin: s.origin, Names: b.census.names(s), Choices: s.choices}
}

// sessionFor finds or makes the session that an event is about. It returns nil if the event is to be ignored.
func (b *Board) sessionFor(e event.Event, now time.Time) *session {
	s := b.sessions[e.Origin.Key()]
	begins := e.Kind == event.Opened || e.Kind == event.Prompted
	switch {
	case s != nil && !s.over():
		return s
	case s != nil && !begins: // a straggler
		return nil
	case s != nil:
		b.dismiss(s, now)
		b.forget(s)
	case slices.Contains([]event.Kind{event.Closed, event.Exited, event.Released, event.Answered}, e.Kind):
		return nil
	}
	if len(b.sessions) >= MaxSessions {
		return nil
	}
	s = &session{key: e.Origin.Key(), origin: e.Origin}
	b.supersede(s, e, now)
	b.add(s)
	return s
}

// supersede removes the rows that a new session makes stale.
func (b *Board) supersede(s *session, e event.Event, now time.Time) {
	o := s.origin
	for _, older := range slices.Clone(b.byID[o.ID]) {
		if older.ended || older.origin.Process == (proc.Process{}) { // resumed, or now known better
			b.dismiss(older, now)
		}
	}
	b.byID[o.ID] = append(b.byID[o.ID], s)

	if o.Process == (proc.Process{}) || o.Shared || !slices.Contains([]event.Kind{event.Opened, event.StatusChanged, event.Restored}, e.Kind) {
		return
	}
	// A process shows one session at a time, but does not always say that the last one ended.
	if older := b.byProcess[o.Process]; older != nil && (!older.turn || e.Kind == event.StatusChanged) {
		b.dismiss(older, now)
	}
	b.byProcess[o.Process] = s
}

func (b *Board) add(s *session) {
	b.sessions[s.key] = s
	b.census.count(s, 1)
}

func (b *Board) dismiss(s *session, now time.Time) {
	s.leave(now, false)
	b.review(s, now)
}

func (b *Board) forget(s *session) {
	delete(b.sessions, s.key)
	delete(b.byHost[s.host], s)
	b.deadlines.Set(s, time.Time{})
	if b.byProcess[s.origin.Process] == s {
		delete(b.byProcess, s.origin.Process)
	}
	id := s.origin.ID
	if b.byID[id] = slices.DeleteFunc(b.byID[id], func(other *session) bool { return other == s }); len(b.byID[id]) == 0 {
		delete(b.byID, id)
	}
}

// review judges a session anew, and notes what changed.
func (b *Board) review(s *session, now time.Time) {
	clock := agenda.Clock{Now: now}
	face := s.judge(&clock)
	b.release(s.released...)
	s.released = nil
	if face != s.face {
		b.census.count(s, -1)
		s.face = face
		b.census.count(s, 1)
		b.news.Changed = append(b.news.Changed, b.view(s))
		if face.Gone {
			b.census.count(s, -1)
		}
	}
	// A session that has gone is remembered for a while, so that a late event cannot bring it back.
	if face.Gone && (s.host != "" || clock.Passed(s.goneAt.Add(stragglers))) {
		b.forget(s)
		b.news.Forgotten = append(b.news.Forgotten, s.key)
		return
	}
	b.deadlines.Set(s, clock.Next)
}

func (b *Board) release(tokens ...string) {
	for _, token := range tokens {
		if token != "" {
			b.news.Released = append(b.news.Released, token)
		}
	}
}
