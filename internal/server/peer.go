package server

import "syscall"

// Peer returns the id of the process that connected, as the system tells it, or 0.
func (c *Conn) Peer() (pid int) {
	conn, ok := c.Conn.(syscall.Conn)
	if !ok {
		return 0
	}
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { pid = peerOf(fd) })
	}
	return pid
}
