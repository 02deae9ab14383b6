// Package server is the app's end of package ipc: it claims the address for one
// app per user, and reads each connection's message within fixed limits. It does
// not look inside a message's body.
package server

import (
	"bufio"
	"errors"
	"io"
	"log/slog"
	"net"
	"time"

	"beckon/ipc"
)

// ErrRunning means that another Beckon of this user holds the address.
var ErrRunning = errors.New("another Beckon is already running")

const (
	// readTimeout ends a client that connects and stalls. A hook lives less than a second.
	readTimeout = 5 * time.Second
	// turnTimeout is how long a message waits for an earlier one that is still arriving.
	turnTimeout = 50 * time.Millisecond
)

// Conn is a connection whose opening message has been read.
type Conn struct {
	net.Conn
	Header ipc.Header
	Body   []byte // valid until the handler's turn ends

	previous, own *turn
	release       func()
}

// A turn is a connection's place in the order of arrival.
type turn struct{ read, done chan struct{} }

// InTurn runs f after the messages of earlier connections have had their turns,
// so that hooks which queued up behind a frozen app keep their order. A handler
// calls it once, before anything that takes long.
func (c *Conn) InTurn(f func()) {
	defer c.endTurn()
	if c.previous != nil {
		select {
		case <-c.previous.read:
			<-c.previous.done
		case <-time.After(turnTimeout):
		}
	}
	f()
}

func (c *Conn) endTurn() {
	if c.own != nil {
		close(c.own.done)
		c.release()
		c.Body, c.previous, c.own = nil, nil, nil
	}
}

// Serve calls handle for each message, on a goroutine of its own, until the
// listener is closed. The connection is closed when handle returns.
func Serve(listener net.Listener, handle func(*Conn)) {
	var last *turn
	bodies := newBodyReader()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of file descriptors, say
			slog.Warn("cannot accept a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		c := &Conn{Conn: conn, previous: last, own: &turn{make(chan struct{}), make(chan struct{})}, release: func() {}}
		last = c.own
		go func() {
			if err := c.read(bodies); err == nil {
				handle(c)
			} else if !errors.Is(err, io.EOF) {
				slog.Warn("dropped a message", "reason", err)
			}
			_ = c.Close()
			if c.own != nil { // a message that was dropped must not let a later one overtake an earlier
				c.InTurn(func() {})
			}
		}()
	}
}

func (c *Conn) read(bodies bodyReader) (err error) {
	defer close(c.own.read)
	deadline := time.Now().Add(readTimeout)
	_ = c.SetReadDeadline(deadline)
	defer c.SetReadDeadline(time.Time{}) //nolint:errcheck // the next read reports a closed connection

	r := bufio.NewReader(c.Conn)
	if c.Header, err = ipc.ReadHeader(r); err != nil {
		return err
	}
	c.Body, c.release, err = bodies.read(r, deadline)
	return err
}
