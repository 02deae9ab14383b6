package query

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// residentStay is how long a resident program is kept with no question, and how long one that failed is left alone.
const residentStay = time.Minute

// residents holds a *resident for each command line.
var residents sync.Map

// A resident is a program that stays, and answers each line of its input with one line.
type resident struct {
	mu        sync.Mutex // held throughout a question
	life      context.Context
	end       context.CancelFunc
	idleTimer *time.Timer // ends the program when no question comes
	in        io.Writer
	out       *bufio.Reader
	retryAt   time.Time
}

// AskResident is for a question that is put again and again. It starts the program only if that is not running yet.
// The program must end when its input does.
func (c *Cache) AskResident(ctx context.Context, peer Peer, commandLine []string, question string) ([]byte, error) {
	entry, _ := residents.LoadOrStore(strings.Join(commandLine, "\x00"), new(resident))
	r := entry.(*resident)
	return Ask(ctx, c, peer, func(ctx context.Context) ([]byte, error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if time.Now().Before(r.retryAt) {
			return nil, errors.New("its program failed a moment ago")
		}
		answer, err := r.ask(ctx, commandLine, question)
		if err != nil {
			r.end()
			r.retryAt = time.Now().Add(residentStay)
		}
		return answer, err
	})
}

func (r *resident) ask(ctx context.Context, commandLine []string, question string) ([]byte, error) {
	stoppedInTime := r.idleTimer != nil && r.idleTimer.Stop()
	isRunning := stoppedInTime && r.life.Err() == nil
	if !isRunning {
		if err := r.start(commandLine); err != nil {
			return nil, err
		}
	}
	r.idleTimer = time.AfterFunc(residentStay, r.end)
	// A late answer would be taken for that of the next question.
	stop := context.AfterFunc(ctx, r.end)
	defer stop()
	if _, err := fmt.Fprintln(r.in, question); err != nil {
		return nil, err
	}
	return r.out.ReadBytes('\n')
}

func (r *resident) start(commandLine []string) error {
	r.life, r.end = context.WithCancel(context.Background())
	cmd := Command(r.life, nil, commandLine[0], commandLine[1:]...)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	r.in = in
	r.out = bufio.NewReader(out)
	context.AfterFunc(r.life, func() { _ = cmd.Wait() })
	return nil
}
