//go:build unix

package focus

import (
	"errors"
	"net"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

func hideConsole(*exec.Cmd) {}

// justTyped reports whether a program has lately read input from the tty.
// Linux keeps that time in steps of 8 seconds, to hide the rhythm of typing.
func justTyped(tty string) bool {
	var stat unix.Stat_t
	if unix.Stat(tty, &stat) != nil || stat.Atim.Nano() <= stat.Ctim.Nano() { // never read since it was made
		return false
	}
	return time.Since(time.Unix(stat.Atim.Unix())) < 10*time.Second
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
