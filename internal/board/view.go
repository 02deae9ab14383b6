package board

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"beckon/internal/event"
	"beckon/internal/focus"
	"beckon/internal/text"
)

// Session is what the rest of Beckon knows of a session.
type Session struct {
	Face
	Key     string // unique on the board, and stable across restarts
	Host    string // the remote's name, or "" for this machine
	Origin  event.Origin
	Names   Names
	Choices []event.Choice // the answers that the hook held under Token can give
}

// Face is the part of a Session that changes. A change of it is news.
type Face struct {
	State  event.State
	Need   event.Need  // while waiting
	Cause  event.Cause // after a failure
	Detail string
	Title  string
	Since  time.Time
	Took   time.Duration // how long a finished turn ran; 0 if unknown

	Episode int64  // differs for each wait, finish and failure
	Open    int    // how many requests wait
	Token   string // of the hook that is held for the request in Detail
	Prompt  int64  // differs for each prompt that a person typed
	Clue    focus.Clue

	Quiet bool // not worth a banner
	Told  bool // announced before a restart
	Ended bool // the process is gone; the row waits for a visit
	Gone  bool // the session has left the board
	Quit  bool // with Gone: it ended, where others are replaced or forgotten
}

// NeedsUser reports whether the session has something to tell.
func (f Face) NeedsUser() bool { return !f.Gone && urgency(f.State) < urgency(event.Working) }

var (
	needPhrases = map[event.Need]string{
		event.Permission: "needs permission",
		event.Question:   "has a question",
		event.Plan:       "has a plan to review",
	}
	causePhrases = map[event.Cause]string{
		event.UsageLimit: "Usage limit reached.",
		event.HungUp:     "The session was closed while it was working.",
		event.NoReply:    "The run ended with no reply.",
		event.Died:       "The agent's process ended while it was working.",
	}
)

// Phrase is the state in the words of a row or a banner's title.
func (f Face) Phrase() string {
	if f.State != event.Waiting {
		return string(f.State)
	}
	phrase := cmp.Or(needPhrases[f.Need], "needs you")
	if f.Open > 1 {
		phrase += fmt.Sprintf(" (1 of %d)", f.Open)
	}
	return phrase
}

// Reason says why a session failed, without quoting the agent.
func (f Face) Reason() string { return cmp.Or(causePhrases[f.Cause], "The agent reported an error.") }

// Label names a session so that no other has the same name. A private label leaves out the title, which comes from a prompt.
func (s Session) Label(private bool) string {
	return text.Join(s.Names.Project, s.Names.Within(private))
}

// ProjectKey is the same for the sessions of one project, across restarts.
func (s Session) ProjectKey() string { return projectKey(s.Host, s.Origin.Root) }

func projectKey(host, root string) string {
	if host == "" {
		return root
	}
	return host + ":" + root
}

var byUrgency = []event.State{event.Waiting, event.Failure, event.Done, event.Working, event.Idle}

func urgency(state event.State) int { return slices.Index(byUrgency, cmp.Or(state, event.Idle)) }

// moreUrgent puts the longest wait first.
func moreUrgent(a, b Session) int {
	return cmp.Or(cmp.Compare(urgency(a.State), urgency(b.State)), a.Since.Compare(b.Since), cmp.Compare(a.Key, b.Key))
}
