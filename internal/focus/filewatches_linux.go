package focus

import (
	"context"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// fileWatches call a function when a file is next used, for changes of which no desktop tells. Each fires once.
// They use inotify directly, because fsnotify reports neither opening nor reading.
type fileWatches struct {
	inotify func() (*os.File, error) // opens it at the first call
}

func newFileWatches(ctx context.Context, used func()) *fileWatches {
	return &fileWatches{sync.OnceValues(func() (*os.File, error) {
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
		if err != nil {
			return nil, err
		}
		events := os.NewFile(uintptr(fd), "inotify")
		context.AfterFunc(ctx, func() { _ = events.Close() })
		go passOn(events, used)
		return events, nil
	})}
}

// useTime lets the use take effect before anyone looks: a program's file is opened before its process shows its name.
const useTime = 250 * time.Millisecond

func passOn(events *os.File, used func()) {
	buffer := make([]byte, 1024)
	for {
		if _, err := events.Read(buffer); err != nil {
			return
		}
		time.Sleep(useTime)
		used()
	}
}

// onStart fires when the program is started. It reports whether the watch is set.
func (f *fileWatches) onStart(program string) bool { return f.set(program, unix.IN_OPEN) }

// onChange fires when the file's mode or content changes. It reports whether the watch is set.
func (f *fileWatches) onChange(path string) bool { return f.set(path, unix.IN_ATTRIB|unix.IN_MODIFY) }

// onInput fires when a program reads from the tty. It reports whether the watch is set.
func (f *fileWatches) onInput(tty string) bool { return f.set(tty, unix.IN_ACCESS) }

func (f *fileWatches) set(path string, use uint32) (isSet bool) {
	events, err := f.inotify()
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
