package trust

import (
	"testing"
	"time"

	"beckon/internal/session"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func inbox(pid int) Caller {
	process := session.Process{PID: pid, Start: 1}
	return Caller{Process: process, Starter: Starter{Process: process}}
}

func TestATicketFromAButtonServesOneInboxWithinAMinute(t *testing.T) {
	barred := inbox(1)
	barred.Barred = barredAgent
	for name, c := range map[string]struct {
		caller   Caller
		byButton bool
		suffix   string
		after    time.Duration
		want     bool
	}{
		"in time":        {inbox(1), true, "", time.Second, true},
		"late":           {inbox(1), true, "", 2 * ticketLife, false},
		"guessed":        {inbox(1), true, "X", 0, false},
		"from a command": {inbox(1), false, "", 0, false},
		"under an agent": {barred, true, "", 0, false},
	} {
		var l Ledger
		l.Admit(c.caller, l.Issue(c.byButton, noon)+c.suffix, noon.Add(c.after))
		if l.HasConsent(c.caller) != c.want {
			t.Errorf("%s: the inbox may answer: %v", name, !c.want)
		}
	}
}

func TestATicketThatTwoShowServesNeither(t *testing.T) {
	for _, byButton := range []bool{true, false} {
		var l Ledger
		code := l.Issue(byButton, noon)
		l.Admit(inbox(1), code, noon)
		l.Admit(inbox(2), code, noon)

		// Nor do they share the consent that a later window gets.
		l.Admit(inbox(3), l.Issue(false, noon), noon)
		l.Consent(l.StarterOf(inbox(3)))
		if l.HasConsent(inbox(1)) || l.HasConsent(inbox(2)) {
			t.Errorf("by a button: %v; one of them may answer", byButton)
		}
	}
}

func TestWindowsThatAHotkeyOpensAskOnce(t *testing.T) {
	var l Ledger
	l.Admit(inbox(1), l.Issue(false, noon), noon)
	l.Consent(l.StarterOf(inbox(1)))
	l.Admit(inbox(2), l.Issue(false, noon), noon)
	if !l.HasConsent(inbox(2)) {
		t.Error("the second window must ask again")
	}
	l.Admit(inbox(3), "", noon)
	if l.HasConsent(inbox(3)) {
		t.Error("an inbox with no ticket shares their consent")
	}
}
