package agent

import (
	"slices"
	"time"

	"beckon/internal/event"
	"beckon/internal/text"
)

// A mark is what one line of a transcript says.
type mark struct {
	event    event.Event // its Kind is 0 if the line does not move the turn on
	title    string
	named    bool // the user chose the title
	reviewer reviewer

	call      string // the id of the tool call that the line makes (its event is Asked) or ends
	delegates bool   // the call starts a subagent, whose requests are in another transcript
	refused   bool
}

// maxCalls bounds the tool calls that are remembered as open.
const maxCalls = 32

// reviewer is who decides a session's permission requests.
type reviewer int

const (
	byUser reviewer = iota + 1
	byAgent
)

// Transcript follows one session's transcript, which tells what no hook does:
// the title, an interrupt, a refusal, some errors, and what happened while Beckon was not running.
type Transcript struct {
	agent *Agent
	seen  bool

	title    string
	named    bool
	reviewer reviewer
	last     event.Event // the latest step of the conversation
	abort    event.Event // the interrupt or error that ended the latest turn
	calls    []mark      // those with no result yet

	newTitle, newAbort bool
	newRefusals        []event.Event
}

// NewTranscript returns a Transcript that has read nothing.
func (a *Agent) NewTranscript() *Transcript { return &Transcript{agent: a} }

// Read takes the next line.
func (t *Transcript) Read(line []byte) {
	m := t.agent.mark(line)
	t.seen = true
	if title := text.Line(m.title, maxTitle); title != "" && title != t.title && (m.named || !t.named) {
		t.title, t.named, t.newTitle = title, m.named, true
	}
	if m.reviewer != 0 {
		t.reviewer = m.reviewer
	}
	t.followCalls(m)
	switch m.event.Kind {
	case 0:
	case event.Interrupted, event.Failed:
		t.abort, t.newAbort = m.event, true
	default:
		t.last = m.event
		// An agent that stops regardless also writes old messages again after an abort.
		if !t.agent.stopsRegardless {
			t.abort, t.newAbort = event.Event{}, false
		}
	}
}

func (t *Transcript) followCalls(m mark) {
	switch i := slices.IndexFunc(t.calls, func(open mark) bool { return open.call == m.call }); {
	case m.event.Kind == event.Asked:
		t.calls = append(t.calls[max(len(t.calls)+1-maxCalls, 0):], m)
	case i >= 0:
		if m.refused {
			t.newRefusals = append(t.newRefusals, event.Event{Kind: event.Refused, Request: t.calls[i].event.Request, At: m.event.At})
		}
		t.calls = slices.Delete(t.calls, i, i+1)
	case m.event.Kind != 0 && m.event.Kind != event.Progressed: // the turn is over
		t.calls = nil
	}
}

// Skip stands for a line that was too long to read.
func (t *Transcript) Skip() { t.last = event.Event{} }

// News returns the events in the lines read since the last call.
func (t *Transcript) News() (events []event.Event) {
	events, t.newRefusals = t.newRefusals, nil
	if t.newTitle {
		events = append(events, event.Event{Kind: event.Noted, Title: t.title})
	}
	if t.newAbort {
		abort := t.abort
		abort.At = time.Time{}
		events = append(events, abort)
	}
	t.newTitle, t.newAbort = false, false
	return events
}

// Past says that the lines so far were written before Beckon began to follow, so
// that how the last turn went is no news. It returns that last step, with its time.
func (t *Transcript) Past() (last event.Event) {
	last, t.newRefusals = t.last, nil
	// Of several open calls, the transcript does not say which one a dialog is about.
	if last.Kind == event.Asked && (len(t.calls) != 1 || t.calls[0].delegates) {
		last = event.Event{Kind: event.Progressed, At: last.At}
	}
	if t.abort.Kind != 0 && t.last.At.Sub(t.abort.At) < time.Second {
		last = t.abort
	}
	t.abort, t.newAbort = event.Event{}, false
	return last
}

// Correct returns a hook's event as it stands in the light of the transcript.
func (t *Transcript) Correct(e event.Event) event.Event {
	switch {
	case e.Kind == event.Prompted:
		t.abort = event.Event{}
	case e.Kind == event.Asked && e.Request.Need == event.Permission && t.reviewer == byAgent:
		e.Kind = event.Noted
	case (e.Kind == event.Stopped || e.Kind == event.Progressed) && t.agent.stopsRegardless && t.abort.Kind != 0:
		e.Kind = event.Noted
	case e.Kind == event.Stopped && t.agent.stopsRegardless && e.Text == "" && !t.seen:
		e.Kind, e.Cause, e.Text = event.Failed, event.APIError, "The turn ended with no reply."
	}
	return e
}
