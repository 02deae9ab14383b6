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

// Admit takes the ticket that a caller shows, if any, and returns the starter that the caller counts under.
func (l *Ledger) Admit(c Caller, code string, now time.Time) Starter {
	t := l.tickets[code]
	if t == nil || now.Sub(t.issued) > ticketLife || c.Barred != "" {
		return c.Starter
	}
	if t.holder != (session.Process{}) && t.holder != c.Process {
		// Any program can read a command line. One of the two has copied the ticket, and nothing says which.
		delete(l.consents, opened(t.holder))
		delete(l.consents, onRequest)
		delete(l.tickets, code)
		return c.Starter
	}
	t.holder = c.Process
	if !t.byButton {
		return onRequest
	}
	l.Consent(opened(c.Process))
	return opened(c.Process)
}

func opened(inbox session.Process) Starter { return Starter{Process: inbox, Name: "Beckon"} }

// Consent lets the inboxes of a starter answer.
func (l *Ledger) Consent(s Starter) {
	if l.consents == nil {
		l.consents = map[Starter]bool{}
	}
	l.consents[s] = true
}

// HasConsent reports whether the inboxes of a starter may answer.
func (l *Ledger) HasConsent(s Starter) bool { return l.consents[s] }
