package trust

import (
	"crypto/rand"
	"time"

	"beckon/internal/session"
)

// ticketLife is how long a terminal may take to open.
const ticketLife = time.Minute

// onRequest starts the inboxes that the app opens for a command, such as a hotkey's. They share one consent.
var onRequest = Starter{Name: "beckon inbox --window"}

// A Ledger remembers what the user has consented to, until the app ends. Its zero value is ready.
// A process never comes back once it has ended, so a consent ends with its starter.
type Ledger struct {
	consents map[Starter]bool
	tickets  map[string]*ticket
	opened   map[session.Process]Starter // the inboxes that have shown a good ticket
}

// A ticket goes on the command line of an inbox that the app opens.
// The terminal may be a server, so the process table does not lead from that inbox back to the app.
type ticket struct {
	issued   time.Time
	byButton bool
	holder   session.Process // the first to show it
}

// Issue makes a ticket for one inbox. That may answer at once if a button on the desktop asked for it.
func (l *Ledger) Issue(byButton bool, now time.Time) string {
	if l.tickets == nil {
		l.tickets = map[string]*ticket{}
	}
	for code, t := range l.tickets {
		if now.Sub(t.issued) > ticketLife {
			delete(l.tickets, code)
		}
	}
	code := rand.Text()
	l.tickets[code] = &ticket{issued: now, byButton: byButton}
	return code
}

// Admit takes the ticket that a caller shows, if any.
func (l *Ledger) Admit(c Caller, code string, now time.Time) {
	t := l.tickets[code]
	if t == nil || now.Sub(t.issued) > ticketLife || c.Barred != "" {
		return
	}
	if t.holder != (session.Process{}) && t.holder != c.Process {
		// Any program can read a command line. One of the two has copied the ticket, and nothing says which.
		delete(l.opened, t.holder)
		delete(l.consents, onRequest)
		delete(l.tickets, code)
		return
	}
	t.holder = c.Process
	starter := onRequest
	if t.byButton {
		starter = Starter{Process: c.Process, Name: "Beckon"}
		l.Consent(starter)
	}
	if l.opened == nil {
		l.opened = map[session.Process]Starter{}
	}
	l.opened[c.Process] = starter
}

// StarterOf returns the starter that a caller counts under now.
func (l *Ledger) StarterOf(c Caller) Starter {
	if starter, found := l.opened[c.Process]; found {
		return starter
	}
	return c.Starter
}

// Consent lets the inboxes of a starter answer.
func (l *Ledger) Consent(s Starter) {
	if l.consents == nil {
		l.consents = map[Starter]bool{}
	}
	l.consents[s] = true
}

// HasConsent reports whether the user has let a caller answer.
func (l *Ledger) HasConsent(c Caller) bool { return l.consents[l.StarterOf(c)] }
