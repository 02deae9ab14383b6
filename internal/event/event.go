// Package event is Beckon's own vocabulary for what happens to a session.
// Packages agent and watch speak it and package board listens; it holds types only.
// Every string in it that can be shown is already clean (see package text).
package event

import (
	"strconv"
	"time"

	"beckon/internal/focus"
	"beckon/internal/proc"
)

// Kind says what happened.
type Kind int

// The kinds of event, by where they mostly come from.
const (
	// From hooks and transcripts.
	Opened      Kind = iota + 1 // a session began or was resumed
	Prompted                    // a turn began
	Asked                       // the agent wants an answer to Request
	Nudged                      // the agent says that the user is needed, perhaps again
	Progressed                  // a tool ended; Request names it
	Refused                     // a tool was turned down or broke off, perhaps with no hook; Request names it
	Stopped                     // the agent's reply is complete, unless something carries the turn on
	Failed                      // the turn ended in an error
	Interrupted                 // the user cut the turn short
	Rested                      // the agent has been at its prompt for a while
	Closed                      // the session ended
	Noted                       // nothing but a title or a sign of life

	// From the status file and the process.
	StatusChanged
	Exited

	// From Beckon itself.
	Restored // the session was known before a restart; see Memory
	Released // the hook that was held for Request has left
	Answered // the user answered Request through Beckon
)

// Event is one thing that happened to one session.
type Event struct {
	Kind   Kind
	Origin Origin
	At     time.Time // set only if it happened before Beckon could see it

	Title   string
	Text    string  // the reply, the error, or the reason for a nudge
	Request Request // for Asked, Progressed, Refused, Released and Answered
	Need    Need    // for Nudged, and for StatusChanged to Blocked
	Status  Status
	Cause   Cause
	Ending  Ending
	Memory  Memory

	Machine  bool     // Prompted: nobody typed it
	Subagent string   // Asked, Progressed: whose tool it is, if not the main agent's
	Running  []string // Stopped: the subagents that still work
}

// Origin says which session it is and where it runs. It is saved across restarts.
type Origin struct {
	Agent      string       `json:"agent"`
	ID         string       `json:"id"`
	Process    proc.Process `json:"process,omitzero"` // zero if unknown
	Shared     bool         `json:"shared,omitempty"` // the process serves other sessions too
	Headless   bool         `json:"headless,omitempty"`
	Dir        string       `json:"dir"`  // where it started; a path to use, not to show
	Root       string       `json:"root"` // the project: Dir's repository, or Dir
	Worktree   string       `json:"worktree,omitempty"`
	Transcript string       `json:"transcript,omitempty"`
	StatusDir  string       `json:"status_dir,omitempty"`
	Place      focus.Place  `json:"place,omitzero"`
}

// Key is unique among the sessions of one machine. The same id can be resumed in two processes at once.
func (o Origin) Key() string { return o.Agent + "/" + o.ID + "/" + strconv.Itoa(o.Process.PID) }

// Memory is what Beckon keeps of a session across a restart, besides its Origin.
// It is written to disk, so it holds no prompt, command, reply or title.
type Memory struct {
	State State      `json:"state"`
	Need  Need       `json:"need,omitempty"`
	Cause Cause      `json:"cause,omitempty"`
	Since time.Time  `json:"since"`
	Ended bool       `json:"ended,omitempty"` // the process is gone, and the row waits for a visit
	Clue  focus.Clue `json:"clue,omitzero"`
}

// Saved is a session as it is stored.
type Saved struct {
	Origin
	Memory
}

// State is what the user is told about a session.
type State string

// The five states.
const (
	Waiting State = "waiting"
	Failure State = "failed"
	Done    State = "done"
	Working State = "working"
	Idle    State = "idle"
)

// Status is what an agent's status file says.
type Status int

// NoStatus means that there is no file, or that it says nothing that Beckon knows.
const (
	NoStatus Status = iota
	AtPrompt
	Busy
	Blocked
)

// Need is what a waiting session needs.
type Need string

// Dialog is any dialog that the agent does not describe, including one that the user opened.
const (
	Permission Need = "permission"
	Question   Need = "question"
	Plan       Need = "plan"
	Input      Need = "input"
	Dialog     Need = "dialog"
)

// Cause is why a session failed.
type Cause string

// The causes of failure.
const (
	APIError   Cause = "error"
	UsageLimit Cause = "limit"
	HungUp     Cause = "hangup"
	NoReply    Cause = "no-reply"
	Died       Cause = "died"
)

// Ending is how a session was closed.
type Ending int

// The ways to end.
const (
	Unexplained Ending = iota // the terminal closed, or a headless run is over
	Quit                      // the user left
	Replaced                  // the same process goes on with another session
)

// Request is something that an agent wants answered.
type Request struct {
	Key     string // the same for a request and for the end of its tool
	Need    Need
	Text    string
	Choices []Choice // what can be answered from outside the terminal
	Token   string   // names the hook that is held for it, if any
}

// Choice is one answer to a Request.
type Choice struct {
	Label  string
	Grants bool   // anything but a refusal
	Output string // what the hook prints
}

// Offered reports whether the choice may be given. While details are hidden
// only a refusal may: nobody approves what they have not seen.
func (c Choice) Offered(detailsHidden bool) bool { return !detailsHidden || !c.Grants }
