package app

import (
	"log/slog"
	"maps"
	"sync"
	"time"

	"beckon/internal/board"
	"beckon/internal/event"
	"beckon/internal/state"
)

// retryWrite is how soon a write that failed, as on a full disk, is tried again.
const retryWrite = 5 * time.Second

// A store writes the state files off the loop. Of several writes to one file, only the latest is made.
type store struct {
	dir     string
	writing sync.Mutex

	mu      sync.Mutex
	pending map[string]func() error // by file
	timer   *time.Timer
	failing bool
	closed  bool
}

func newStore(dir string) *store {
	s := &store{dir: dir, pending: map[string]func() error{}}
	s.timer = time.AfterFunc(time.Hour, s.flush)
	s.timer.Stop()
	return s
}

func (s *store) write(file string, write func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.pending[file] = write
		s.timer.Reset(0)
	}
}

func (s *store) flush() {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	writes := s.pending
	s.pending = map[string]func() error{}
	s.mu.Unlock()

	maps.DeleteFunc(writes, func(file string, write func() error) bool {
		err := write()
		if err != nil && !s.failing {
			slog.Error("cannot save, and will keep trying", "file", file, "error", err)
		}
		return err == nil
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failing = len(writes) > 0; s.failing && !s.closed {
		maps.Copy(writes, s.pending)
		s.pending = writes
		s.timer.Reset(retryWrite)
	}
}

// close finishes the writes that are pending, and refuses any more.
func (s *store) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.flush()
}

func (s *store) reopen() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = false
}

func (s *store) saveSessions(sessions []board.Session) {
	saved := make([]event.Saved, 0, len(sessions))
	for _, one := range sessions {
		if one.Host == "" {
			memory := event.Memory{State: one.State, Need: one.Need, Cause: one.Cause, Since: time.Unix(0, one.Episode), Ended: one.Ended, Clue: one.Clue}
			saved = append(saved, event.Saved{Origin: one.Origin, Memory: memory})
		}
	}
	s.write("sessions", func() error { return state.SaveSessions(s.dir, saved) })
}

func (s *store) saveChoices(choices state.Choices) {
	s.write("choices", func() error {
		return state.Update(s.dir, func(stored *state.State) error {
			stored.Choices = choices
			return nil
		})
	})
}
