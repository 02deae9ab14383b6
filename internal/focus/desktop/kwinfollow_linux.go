package desktop

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/godbus/dbus/v5"

	"beckon/internal/focus/query"
)

// followerName is always the same, so that the next Beckon removes the script of one that crashed.
const followerName = "beckonFollower"

var (
	// followingKWin is held while that script is loaded.
	followingKWin sync.Mutex
	// followedKWin holds its latest report, or nil.
	followedKWin atomic.Pointer[kwinReport]
)

// Follow keeps one script loaded, which reports the windows whenever another becomes active.
func (d kwin) Follow(ctx context.Context, changed func()) error {
	followingKWin.Lock()
	defer followingKWin.Unlock()
	signals := make(chan *dbus.Signal, 1)
	d.Conn.Signal(signals)
	err := d.Conn.AddMatchSignalContext(ctx,
		dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, d.Peer.Address))
	if err != nil {
		return err
	}

	d.unload(ctx, followerName)
	defer d.unloadFollower(ctx)
	defer followedKWin.Store(nil)
	report, later, err := d.startScript(ctx, followerName, kwinRequest{Follow: true})
	if err != nil {
		return err
	}
	followedKWin.Store(report)
	changed()
	for {
		select {
		case next := <-later:
			if next.Number > report.Number { // each call is served on a goroutine of its own, so one may overtake
				report = next
				followedKWin.Store(report)
				changed()
			}
		case signal, open := <-signals:
			if !open || signal.Name == "org.freedesktop.DBus.NameOwnerChanged" {
				return errors.New("KWin has left the session bus")
			}
		}
	}
}

// unloadFollower takes a new connection, because the follower's has closed by now.
func (d kwin) unloadFollower(ctx context.Context) {
	ctx, cache, cancel := query.Start(context.WithoutCancel(ctx), query.AskLimit)
	defer cancel()
	if service, err := cache.Service(ctx, query.Env{"DBUS_SESSION_BUS_ADDRESS": d.bus}, d.Peer); err == nil {
		kwin{Service: service}.unload(ctx, followerName)
	}
}
