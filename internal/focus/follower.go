package focus

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"beckon/internal/focus/desktop"
	"beckon/internal/focus/query"
	"beckon/internal/sys/reconnect"
)

// A follower keeps a connection to one desktop open.
type follower struct {
	changed   func()
	listening atomic.Bool
	ended     chan struct{}
}

func (f *follower) run(ctx context.Context, env query.Env) {
	defer close(f.ended)
	backoff := reconnect.Backoff{First: 250 * time.Millisecond}
	for {
		began := time.Now()
		err := f.listen(ctx, env)
		wasListening := f.listening.Swap(false)
		if wasListening && ctx.Err() == nil {
			slog.Warn("lost the desktop's events, and will connect again", "error", err)
			f.changed()
		}
		pause := backoff.Pause(wasListening, time.Since(began))
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// listen passes on the desktop's events for as long as one connection lasts.
func (f *follower) listen(ctx context.Context, env query.Env) error {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	d, ok := desktop.Open(ctx, query.NewCache(), env).(desktop.Follower)
	if !ok {
		return nil
	}
	return d.Follow(ctx, func() {
		f.listening.Store(true)
		f.changed()
	})
}
