//go:build unix

package focus

import (
	"context"
	"errors"
	"io"
	"net"
	"path/filepath"
	"strings"
)

// maxReply bounds what is read from a socket or a program.
const maxReply = 16 << 20

// dial connects to a Unix socket until ctx ends or the connection is closed.
func dial(ctx context.Context, path string) (net.Conn, error) {
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "@") {
		return nil, errors.New("no socket is named")
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return conn, nil
}

// exchange sends one request on a connection of its own, and reads the reply.
func exchange(ctx context.Context, path string, request []byte, read func(io.Reader) ([]byte, error)) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	conn, err := dial(ctx, path)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if _, err := conn.Write(request); err != nil {
		return nil, err
	}
	return read(io.LimitReader(conn, maxReply))
}

// peerPID returns the process at the other end of a Unix socket.
func peerPID(conn net.Conn) (pid int, err error) {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return 0, err
	}
	controlErr := raw.Control(func(fd uintptr) { pid, err = socketPeer(int(fd)) })
	return pid, errors.Join(controlErr, err)
}
