package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"beckon/internal/control"
	"beckon/internal/store"
	"beckon/internal/text"
)

const noCommand = "it has no command"

// Listener takes what happens on a link. Its functions are called one at a time.
type Listener struct {
	Heard  func(control.Frame)  // with each vetted frame
	Lost   func(problem string) // each time that the command has failed
	Asleep func()               // when a WSL distribution has no session left, or is not running
}

// Link keeps one remote's relay running.
type Link struct {
	store.Remote
	listener Listener
	stop     context.CancelFunc
	stopped  chan struct{}
	woken    chan struct{}
	asleep   atomic.Bool
	orders   chan order
	selected chan string
	pieces   pieces
}

// Connect starts the remote's command, and starts it again whenever it ends. A WSL link sleeps between sessions.
func Connect(remote store.Remote, listener Listener) *Link {
	ctx, stop := context.WithCancel(context.Background())
	l := &Link{
		Remote:   remote,
		listener: listener,
		stop:     stop,
		stopped:  make(chan struct{}),
		woken:    make(chan struct{}, 1),
		orders:   make(chan order),
		selected: make(chan string),
	}
	go func() {
		defer close(l.stopped)
		if remote.WSL {
			l.followWSL(ctx)
		} else {
			l.follow(ctx)
		}
	}()
	return l
}

func (l *Link) follow(ctx context.Context) {
	retry := backoff.NewExponentialBackOff()
	retry.MaxInterval = 30 * time.Second
	for wait := time.Duration(0); pause(ctx, wait); wait = retry.NextBackOff() {
		began := time.Now()
		end := l.run(ctx)
		if ctx.Err() == nil {
			l.listener.Lost(end.problem)
		}
		if time.Since(began) > 2*silence {
			retry.Reset()
		}
	}
}

// Close ends the command. The channel closes when that is done.
func (l *Link) Close() <-chan struct{} {
	l.stop()
	return l.stopped
}

// Select asks the relay to select a session's pane.
func (l *Link) Select(ctx context.Context, key string) error {
	if l.asleep.Load() { // its sessions are over, and have no panes
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, silence/2)
	defer cancel()
	for orders := l.orders; ; orders = nil {
		select {
		case orders <- order{Select: key}:
		case problem := <-l.selected:
			if problem != "" {
				return errors.New(problem)
			}
			return nil
		case <-ctx.Done():
			return fmt.Errorf("%s does not answer", l.Name)
		}
	}
}

// An ending says how one run of the command went.
type ending struct {
	problem   string
	connected bool // the relay had reported all its sessions
	finished  bool // the command ended by itself, with status 0
}

// run runs the command once.
func (l *Link) run(ctx context.Context) ending {
	if len(l.Command) == 0 {
		return ending{problem: noCommand}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := unattended(ctx, l.Command)
	var printed, complaint lastLine
	cmd.Stderr = &complaint
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return ending{problem: text.Line(err.Error(), 200)}
	}
	context.AfterFunc(ctx, func() { _ = out.Close() }) // a child of the command may keep the pipe open
	go l.speak(ctx, in)

	var end ending
	spoke := false
	l.pieces = nil
	quiet := time.AfterFunc(silence, cancel)
	readLines(io.TeeReader(out, &printed), func(frame control.Frame) {
		quiet.Reset(silence)
		spoke = true
		end.connected = end.connected || frame.Complete
		l.take(frame)
	})
	timedOut := !quiet.Stop()
	defer time.AfterFunc(time.Second, cancel).Stop()
	err := cmd.Wait()
	switch {
	case timedOut:
		end.problem = "no answer for " + text.Duration(silence)
	case err == nil:
		end.problem = cmp.Or(complaint.String(), "the relay ended")
		end.finished = true
	case usesWSL(l.Remote) && !spoke: // wsl.exe prints its own errors, and later output would be about sessions
		end.problem = cmp.Or(complaint.String(), printed.String(), err.Error())
	default:
		end.problem = cmp.Or(complaint.String(), err.Error())
	}
	return end
}

func (l *Link) take(frame control.Frame) {
	if frame.Report != nil {
		frame.Report.Content = l.pieces.take()
	}
	switch {
	case frame.Piece != "":
		l.pieces.add(frame.Piece)
	case frame.Selected:
		select {
		case l.selected <- text.Line(frame.Error, 200):
		case <-time.After(100 * time.Millisecond): // nobody asked
		}
	case frame.Report != nil && !vet(frame.Report):
	case frame != control.Frame{}:
		l.listener.Heard(frame)
	}
	time.Sleep(time.Millisecond) // a flood cannot crowd out this machine's own sessions
}

func (l *Link) speak(ctx context.Context, in io.Writer) {
	for next := (order{}); writeLine(in, next) == nil; {
		select {
		case next = <-l.orders:
		case <-time.After(heartbeat):
			next = order{}
		case <-ctx.Done():
			return
		}
	}
}

// unattended prepares a command that has no way to ask for a password.
func unattended(ctx context.Context, command []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never")
	cmd.WaitDelay = time.Second
	detach(cmd)
	return cmd
}
