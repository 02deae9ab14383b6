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
	limitProcessors()
	debug.SetGCPercent(heapGrowth)
}

func limitProcessors() { runtime.GOMAXPROCS(min(runtime.NumCPU(), maxProcessors)) }

// setResting leaves the app one processor between spells of work.
// With a second, each timer would also wake a thread that looks for something to do.
func (a *app) setResting(resting bool) {
	if resting == a.resting {
		return
	}
	a.resting = resting
	if resting {
		runtime.GOMAXPROCS(1)
	} else {
		limitProcessors()
	}
}

// advance gives memory back, once after each spell of work.
func (a *app) advance(clock *deadline.Clock) {
	if !a.lastBusy.After(a.rested) {
		return
	}
	resting := clock.Passed(a.lastBusy.Add(restAfter))
	a.setResting(resting)
	if !resting {
		return
	}
	a.rested = a.lastBusy
	go func() {
		runtime.GC() // a pooled buffer outlives one collection
		debug.FreeOSMemory()
	}()
}
