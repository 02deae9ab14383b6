//go:build !windows

package server

import "beckon/internal/sys/peer"

func peerOf(fd uintptr) int {
	pid, _ := peer.PID(int(fd)) // 0 on failure
	return pid
}
