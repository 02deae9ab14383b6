package board

import "time"

const (
	// settle is how long "waiting" and "idle" must last to be believed. The status
	// file shows a dialog for up to 0.35 s when another hook allows at once, and
	// idles for up to 0.3 s between two turns.
	settle = 400 * time.Millisecond
	// holdGrace is how long a hook is held before the status file has shown its dialog.
	holdGrace = 1200 * time.Millisecond
	// statusLag is the most that the status file has been seen to trail the hooks, on a loaded machine.
	statusLag = 3 * time.Second
	// together is the span in which two hooks are parallel requests, or one hook registered twice.
	together = 2 * time.Second
	// hookDelay is how late a request can arrive after a quicker hook has already refused it.
	hookDelay = time.Second
	// unstarted ends a turn that the status file never confirms, as when another hook refuses the prompt.
	unstarted = 5 * time.Second
	// exitGrace lets a last hook overtake the news that the process is gone.
	exitGrace  = 300 * time.Millisecond
	stragglers = 10 * time.Second

	// shortRun is the longest headless run that finishes without a banner.
	shortRun = 30 * time.Second
	// linger is how long a row outlives its process or its link, and how long hooks alone can claim "working".
	linger = time.Hour
	// abandoned removes a silent session whose process is unknown.
	abandoned = 4 * time.Hour

	// maxRequests bounds the open requests of one session.
	maxRequests = 32
)
