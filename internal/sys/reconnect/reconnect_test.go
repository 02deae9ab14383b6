package reconnect

import (
	"testing"
	"time"
)

func TestPausesDoubleUntilAConnectionLasts(t *testing.T) {
	backoff := Backoff{First: time.Second}
	for i, try := range []struct {
		connected    bool
		lasted, want time.Duration
	}{
		{false, 0, 10 * time.Minute},
		{true, time.Second, time.Second},
		{true, time.Second, 2 * time.Second},
		{false, 0, 4 * time.Second},
		{true, time.Hour, time.Second},
	} {
		if got := backoff.Pause(try.connected, try.lasted); got != try.want {
			t.Errorf("after try %d the pause is %v, want %v", i, got, try.want)
		}
	}
}
