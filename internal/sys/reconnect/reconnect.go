// Package reconnect paces the tries at a connection to one of the desktop's services. It reads no clock.
package reconnect

import "time"

const (
	longestPause = 10 * time.Minute
	// A connection that dies sooner than this, after an earlier one has died, is flapping.
	steadyAfter = time.Minute
)

// A Backoff gives the pauses between tries at a connection that should stay open.
// After a connection has died, they double from First. Until one has worked, each is the longest:
// what is not there at the start is unlikely to come soon.
type Backoff struct {
	First time.Duration
	next  time.Duration // zero until a connection has worked
}

// Pause returns how long to wait after a try, given whether it connected and how long it lasted.
func (b *Backoff) Pause(connected bool, lasted time.Duration) time.Duration {
	pause := b.next
	if pause == 0 {
		pause = longestPause
	}
	isFlapping := pause < longestPause && lasted <= steadyAfter
	if connected && !isFlapping {
		pause = b.First
	}
	b.next = min(2*pause, longestPause)
	return pause
}
