package presence

import (
	"context"
	"sync/atomic"
	"testing"
	"time"
)

func says(s State) source { return func(context.Context) State { return s } }

func TestSourcesCombine(t *testing.T) {
	r := newReader([]source{
		says(idleFor(time.Hour)), says(locked(true)), says(State{DoNotDisturb: true}),
		says(idleFor(time.Second)), says(locked(false)), says(State{}),
	})
	want := State{Idle: time.Second, IdleKnown: true, Locked: true, LockKnown: true, DoNotDisturb: true}
	if got := r.read(t.Context()); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestALateSourceIsAskedOnceAndItsLastAnswerExpires(t *testing.T) {
	var asked atomic.Int32
	r := newReader([]source{func(context.Context) State {
		if asked.Add(1) > 1 {
			<-t.Context().Done()
		}
		return locked(true)
	}})
	r.read(t.Context())

	over, cancel := context.WithCancel(t.Context())
	cancel()
	for age, want := range map[time.Duration]State{-time.Hour: locked(true), 2 * fresh: {}} {
		r[0].at = time.Now().Add(-age)
		for range 10 {
			if got := r.read(over); got != want {
				t.Fatalf("with an answer %v old: got %+v, want %+v", age, got, want)
			}
		}
	}
	if n := asked.Load(); n > 2 {
		t.Errorf("asked %d times", n)
	}
}
