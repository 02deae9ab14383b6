package app

import (
	"runtime"
	"runtime/debug"
	"time"

	"beckon/internal/deadline"
)

// restAfter is how long after the last work unused memory goes back to the system.
const restAfter = 3 * time.Second

// maxProcessors is enough for one large payload not to hold up the hooks. Go keeps memory for each that it may use.
const maxProcessors = 2

// heapGrowth is how many percent the heap may grow between collections. With Go's 100, what lives on
// is spread over more pages, which cannot be given back.
const heapGrowth = 50

func keepMemoryLow() {
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), maxProcessors))
	debug.SetGCPercent(heapGrowth)
}

// advance gives memory back, once after each spell of work.
func (a *app) advance(clock *deadline.Clock) {
	if !a.lastBusy.After(a.rested) || !clock.Passed(a.lastBusy.Add(restAfter)) {
		return
	}
	a.rested = a.lastBusy
	go func() {
		runtime.GC() // a pooled buffer outlives one collection
		debug.FreeOSMemory()
	}()
}
