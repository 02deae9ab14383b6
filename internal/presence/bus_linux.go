package presence

import (
	"context"
	"sync"

	"github.com/godbus/dbus/v5"
)

const getProperty = "org.freedesktop.DBus.Properties.Get"

var (
	sessionBus = &bus{dial: dbus.SessionBusPrivateNoAutoStartup}
	systemBus  = &bus{dial: dbus.SystemBusPrivate}
)

// bus is a private connection that is made on first use, and again when lost.
// It subscribes to nothing, so it stays silent between calls.
type bus struct {
	dial func(...dbus.ConnOption) (*dbus.Conn, error)

	mu   sync.Mutex
	conn *dbus.Conn
}

func (b *bus) connect(ctx context.Context) (*dbus.Conn, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.conn != nil && b.conn.Connected() {
		return b.conn, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	conn, err := b.dial()
	if err != nil {
		return nil, err
	}
	// The greeting has no timeout of its own.
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	b.conn = conn
	return conn, nil
}

// call returns the first value of a method's reply, if its service already
// runs and the value is a T.
func call[T any](ctx context.Context, b *bus, name, path, method string, args ...any) (value T, ok bool) {
	conn, err := b.connect(ctx)
	if err != nil {
		return value, false
	}
	reply := conn.Object(name, dbus.ObjectPath(path)).CallWithContext(ctx, method, dbus.FlagNoAutoStart, args...)
	if reply.Err != nil || len(reply.Body) == 0 {
		return value, false
	}
	first := reply.Body[0]
	if variant, wrapped := first.(dbus.Variant); wrapped {
		first = variant.Value()
	}
	value, ok = first.(T)
	return value, ok
}
