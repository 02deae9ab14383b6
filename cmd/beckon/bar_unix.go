//go:build unix

package main

import (
	"errors"

	"golang.org/x/sys/unix"
)

// whenBarQuits calls quit once nothing reads the standard output. A bar that quits leaves its commands running.
func whenBarQuits(quit func()) {
	output := []unix.PollFd{{Fd: int32(unix.Stdout)}} // with no events asked for, only a hang-up is reported
	for {
		if _, err := unix.Poll(output, -1); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if output[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
		quit()
	}
}
