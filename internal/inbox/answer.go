package inbox

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"beckon/internal/inbox/page"
	"beckon/internal/inbox/styled"
	"beckon/internal/session"
	"beckon/internal/text"
)

// outgoing is an answer that the app has not yet taken or refused.
type outgoing struct {
	verb      session.Verb
	cancel    context.CancelFunc
	asking    bool // it waits for "Let it answer"
	withdrawn bool
}

type (
	trustAsked  struct{ answer *outgoing }
	answerEnded struct{ err error }
)

var sentAs = map[session.Verb]string{
	session.AllowOnce:    "Allowed",
	session.AllowSession: "Allowed for this session",
	session.AllowAlways:  "Allowed always",
	session.Deny:         "Denied",
	session.Refuse:       "Refused with your reason",
	session.Reply:        "Answered",
}

// offers reports whether the open item takes an answer of that kind from this inbox.
func (m *model) offers(verb session.Verb) bool {
	item := m.open.item
	if m.open.closed || m.inbox.Barred != "" || !slices.Contains(item.Verbs, verb) {
		return false
	}
	if !verb.Grants() {
		return true
	}
	shownWhole := item.Content != nil && !item.Content.TooLarge && !m.inbox.HideDetails
	switch {
	case !shownWhole:
		return false
	case page.AddsRule(verb):
		return item.Content.Rule != ""
	case verb == session.Reply:
		return len(item.Content.Questions) > 0
	}
	return true
}

// hasSeen reports whether all that an answer needs had been on screen by a time.
func (m *model) hasSeen(verb session.Verb, by time.Time) bool {
	open := m.open
	switch {
	case !verb.Grants():
		return true
	case page.AddsRule(verb):
		return open.seenUpTo(open.page.End, by) && open.seen(open.page.Rule, by)
	case verb == session.Reply && !open.onLastQuestion():
		return open.seenUpTo(open.page.Questions[len(open.replies)-1].End, by)
	}
	return open.seenUpTo(open.page.End, by)
}

// may reports whether a key may give that answer, and says why if not.
func (m *model) may(key *keystroke, verb session.Verb) bool {
	switch {
	case m.tooSmall():
	case !m.offers(verb):
		m.keys.strayAt = key.at
		m.warn("That key does nothing here. The keys that do are below.")
	case page.AddsRule(verb) && (m.rowsBelow() > 0 || !m.hasSeen(verb, key.at.Add(-glimpse))):
		m.warn("Read the whole rule first. It is at the end: Space and b scroll.")
	case !m.hasSeen(verb, key.at.Add(-glimpse)):
		m.warn("Read to the end first: Space scrolls down.")
	default:
		return true
	}
	return false
}

// answer is the only way by which a decision leaves the inbox.
func (m *model) answer(key *keystroke, decision session.Decision) {
	if !m.may(key, decision.Verb) {
		return
	}
	ctx, cancel := context.WithCancel(m.ctx)
	answer := &outgoing{verb: decision.Verb, cancel: cancel}
	m.sending = answer
	m.mode = sending
	id := m.open.item.ID
	diffIsTrue := m.open.fileCheck()
	m.do(func() tea.Msg {
		defer cancel()
		if decision.Verb.Grants() && !diffIsTrue() {
			return answerEnded{errFileChanged}
		}
		return answerEnded{m.app.Answer(ctx, id, decision, func() { m.send(trustAsked{answer}) })}
	})
}

// withdraw hangs up, which makes the app drop an answer that it has not yet passed on.
func (o *outgoing) withdraw() {
	o.withdrawn = true
	o.cancel()
}

func (m *model) finishAnswer(err error) {
	answer := m.sending
	m.sending = nil
	m.mode = browsing
	switch {
	case err == nil:
		m.say("✓ "+text.Join(sentAs[answer.verb], m.open.item.Label), styled.Green)
		m.open.answered = true
		m.list.answered = m.open.item.ID
		m.list.answeredAt = m.clock.Now()
		m.listItems()
	case answer.withdrawn:
		m.warn("Your answer was withdrawn.")
		m.readFile()
	default:
		m.warn(sentence(err))
		m.readFile()
	}
}
