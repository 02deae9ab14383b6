// Package hold keeps a hook waiting for the user, and gives it at most one answer.
// It does not know what an answer means, nor whether it may be given.
package hold

import (
	"crypto/rand"
	"io"
	"net"
	"sync"
	"time"

	"beckon/ipc"
)

const (
	// heartbeat must be within the ten seconds of silence after which a held hook leaves. Each one wakes the app.
	heartbeat = 8 * time.Second
	// writeLimit is how long a hook may take to accept a line.
	writeLimit = 3 * time.Second
	// leftGrace delays the news that a hook has left. The agent ends a hook when the user says No.
	// The status file then withdraws the banner, which should not first be redrawn without its buttons.
	leftGrace = time.Second
)

// Set holds the hooks that are waiting. Its zero value is ready, and its methods never block.
type Set struct {
	mu      sync.Mutex
	byToken map[string]*Hold
}

// A Hold is one hook that is waiting.
type Hold struct {
	Token string // random, so that it never means another request, even after a restart

	set    *Set
	answer chan string // receives one value: the hook's output, or "" for none
}

// Add makes a hold, which can be answered at once. The caller must go on to call Keep.
func (s *Set) Add() *Hold {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byToken == nil {
		s.byToken = map[string]*Hold{}
	}
	h := &Hold{Token: rand.Text(), set: s, answer: make(chan string, 1)}
	s.byToken[h.Token] = h
	return h
}

// Answer has the hook with that token print output and leave. It reports whether the hook was still held.
func (s *Set) Answer(token, output string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	h, held := s.byToken[token]
	if held {
		delete(s.byToken, token)
		h.answer <- output
	}
	return held
}

// Release lets a hook go with no output, which leaves its request to the terminal.
func (s *Set) Release(token string) { s.Answer(token, "") }

// ReleaseAll lets every hook go.
func (s *Set) ReleaseAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.byToken {
		h.answer <- ""
	}
	clear(s.byToken)
}

// Keep holds the hook until it is answered or released, or leaves by itself. It reports whether
// the hook took an answer. Each heartbeat waits for checkApp, so a hook leaves an app that hangs.
func (h *Hold) Keep(hook net.Conn, checkApp func()) (answered bool) {
	go func() {
		_, _ = io.Copy(io.Discard, hook)
		time.Sleep(leftGrace)
		h.set.Release(h.Token)
	}()
	beat := time.NewTimer(0)
	defer beat.Stop()
	for {
		select {
		case output := <-h.answer:
			if output != "" && reply(hook, ipc.ReplyAnswer+output) {
				return true
			}
			LetGo(hook)
			return false
		case <-beat.C:
			checkApp()
			reply(hook, ipc.ReplyHold)
			beat.Reset(untilNextBeat())
		}
	}
}

// untilNextBeat puts the heartbeats of all holds on the same moments, so that the app wakes once for them all.
func untilNextBeat() time.Duration { return heartbeat - time.Since(firstBeat)%heartbeat }

var firstBeat = time.Now()

// LetGo tells a hook that it need not wait.
func LetGo(hook net.Conn) { _, _ = io.WriteString(hook, "ok\n") } // a hook that has left needs no word

func reply(hook net.Conn, line string) bool {
	_ = hook.SetWriteDeadline(time.Now().Add(writeLimit))
	defer func() { _ = hook.SetWriteDeadline(time.Time{}) }() // or its timer would wake the app
	_, err := io.WriteString(hook, line+"\n")
	return err == nil
}
