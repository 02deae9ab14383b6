package focus

import (
	"context"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// tripwires call a function when a file is next used, for changes of which no desktop tells. Each trips once.
// They use inotify directly, because fsnotify reports neither opening nor reading.
type tripwires struct {
	open func() (*os.File, error)
}

func newTripwires(ctx context.Context, tripped func()) *tripwires {
	return &tripwires{sync.OnceValues(func() (*os.File, error) {
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
		if err != nil {
			return nil, err
		}
		events := os.NewFile(uintptr(fd), "inotify")
		context.AfterFunc(ctx, func() { _ = events.Close() })
		go passOn(events, tripped)
		return events, nil
	})}
}

func passOn(events *os.File, tripped func()) {
	buffer := make([]byte, 1024)
	for {
		if _, err := events.Read(buffer); err != nil {
			return
		}
		tripped()
	}
}

// onStart trips when the program is started. It reports whether the wire is set.
func (t *tripwires) onStart(program string) bool { return t.set(program, unix.IN_OPEN) }

// onChange trips when the file's mode or content changes. It reports whether the wire is set.
func (t *tripwires) onChange(path string) bool { return t.set(path, unix.IN_ATTRIB|unix.IN_MODIFY) }

// onInput trips when a program reads from the tty. It reports whether the wire is set.
func (t *tripwires) onInput(tty string) bool { return t.set(tty, unix.IN_ACCESS) }

func (t *tripwires) set(path string, use uint32) (isSet bool) {
	events, err := t.open()
	if err != nil {
		return false
	}
	raw, err := events.SyscallConn()
	if err != nil {
		return false
	}
	// Control fails once the file is closed, and nothing is set then.
	_ = raw.Control(func(fd uintptr) {
		_, err := unix.InotifyAddWatch(int(fd), path, use|unix.IN_ONESHOT)
		isSet = err == nil
	})
	return isSet
}
