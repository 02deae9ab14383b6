package app

import (
	"encoding/json"
	"errors"
	"slices"

	"beckon/internal/agent"
	"beckon/internal/control"
	"beckon/internal/session"
	"beckon/internal/sys/proc"
	"beckon/internal/watch"
)

// The reasons why an inbox's answer does not count.
var (
	errNoInbox      = errors.New("only an open inbox can answer")
	errRequestOver  = errors.New("the request is over, or has been answered elsewhere")
	errHidden       = errors.New("details are hidden, so nothing can be granted")
	errScreenLocked = errors.New("the screen is locked")
	errWithdrawn    = errors.New("the answer was withdrawn")
	errPlanChanged  = errors.New("the plan's file has changed since it was shown, so approve it in its own terminal")
	errNoConsent    = errors.New("this inbox was not allowed to answer")
)

// An inboxAnswer is an answer that has passed every check but the user's consent.
type inboxAnswer struct {
	inbox   *openInbox
	session session.Session
	request session.Request
	choice  session.Choice
}

// checkInboxAnswer finds the request that an answer is for, and puts the decision in the agent's words.
func (u *ui) checkInboxAnswer(from session.Process, answer control.Answer) (inboxAnswer, error) {
	i := slices.IndexFunc(u.inboxes.open, func(in *openInbox) bool { return in.Process == from })
	if i < 0 {
		return inboxAnswer{}, errNoInbox
	}
	in := u.inboxes.open[i]
	if in.Barred != "" {
		return inboxAnswer{}, errors.New(in.Barred)
	}
	s, r, held := u.heldRequest(answer.Item)
	if !held {
		return inboxAnswer{}, errRequestOver
	}
	wasShownWhole := in.shown[answer.Item] == r.Content && !u.on(session.HideDetails)
	if answer.Decision.Verb.Grants() && !wasShownWhole {
		return inboxAnswer{}, errHidden
	}
	choice, err := agent.Named(s.Origin.Agent).Decide(r, answer.Decision)
	return inboxAnswer{inbox: in, session: s, request: r, choice: choice}, err
}

// heldRequest finds the request of an item, if its hook still waits for an answer.
func (u *ui) heldRequest(item string) (_ session.Session, _ session.Request, held bool) {
	for _, s := range u.board.Sessions() {
		for _, r := range s.Requests {
			if requestItemID(s, r) == item {
				return s, r, r.Token != ""
			}
		}
	}
	return session.Session{}, session.Request{}, false
}

// answerFromInbox serves an inbox's answer, asking the user first if need be. It runs off the loop.
func (u *ui) answerFromInbox(r responder, argument string) error {
	var answer control.Answer
	if err := json.Unmarshal([]byte(argument), &answer); err != nil {
		return err
	}
	from, err := proc.Lookup(r.Peer())
	if err != nil {
		return errNoInbox
	}
	var (
		checked  inboxAnswer
		question *consentQuestion
	)
	err = u.try(func() (err error) {
		checked, err = u.checkInboxAnswer(from.Process, answer)
		if err == nil && !u.inboxes.ledger.HasConsent(checked.inbox.Caller) {
			question, err = u.askConsent(checked, answer)
		}
		return err
	})
	withdrawn := r.hungUp()
	if err == nil && question != nil {
		err = u.awaitConsent(r, question, withdrawn)
	}
	if err == nil {
		err = u.deliverInboxAnswer(from.Process, answer, checked, withdrawn)
	}
	if err != nil {
		u.log.Info("ignored an inbox's answer", "pid", from.PID, "reason", err)
	}
	return err
}

// deliverInboxAnswer learns what takes time to learn, and then checks everything again. It runs off the loop.
func (u *ui) deliverInboxAnswer(
	from session.Process, answer control.Answer, earlier inboxAnswer, withdrawn <-chan struct{},
) error {
	if u.desktop.Presence(u.ctx).Locked {
		return errScreenLocked
	}
	if earlier.choice.Grants && watch.PlanHasChanged(earlier.request) {
		return errPlanChanged
	}
	u.awaitTerminal(earlier.choice)
	return u.try(func() error {
		select {
		case <-withdrawn:
			return errWithdrawn
		default:
		}
		checked, err := u.checkInboxAnswer(from, answer)
		if err != nil {
			return err
		}
		if !u.inboxes.ledger.HasConsent(checked.inbox.Caller) {
			return errNoConsent
		}
		wasSent := u.source.Answer(checked.request.Token, outputFor(checked.session, checked.choice))
		if !wasSent {
			return errRequestOver
		}
		u.lastAnswer = u.now
		u.log.Info("answered in an inbox", "session", checked.session.Key, "verb", answer.Decision.Verb)
		return nil
	})
}
