package server

import "sync"

// A queue keeps messages in their order of arrival.
type queue struct {
	mu   sync.Mutex
	last chan struct{}
}

// A turn is a place in a queue. It begins when every earlier one has ended.
type turn struct{ previous, done chan struct{} }

func (q *queue) join() *turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := &turn{previous: q.last, done: make(chan struct{})}
	q.last = t.done
	return t
}

func (t *turn) take(f func()) {
	defer close(t.done)
	if t.previous != nil {
		<-t.previous
	}
	f()
}
