package app

import (
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"beckon/internal/action"
	"beckon/internal/control"
	"beckon/internal/menu"
	"beckon/internal/session"
	"beckon/internal/trust"
	"beckon/notify"
)

const (
	// consentPatience is how long the question stays. Whoever has just pressed a key needs no longer.
	consentPatience = 2 * time.Minute
	consentLabel    = "Let it answer"
)

var errAnotherAsks = errors.New("another inbox is asking to answer; if that is not yours, press No on its banner")

// A consentQuestion asks on the desktop whether an inbox that the user started may answer.
// There is one at a time, so that no other inbox can slip its own under the pointer.
type consentQuestion struct {
	token   string // random, so that a button means nothing once its question is over
	starter trust.Starter
	item    string // the request whose answer raised the question
	banner  notify.Banner
	result  chan error // receives one value
}

// verbPhrases say what the waiting answer would do, since consent lets it through.
var verbPhrases = map[session.Verb]string{
	session.AllowOnce:    "allow a request",
	session.AllowSession: "allow a request for the whole session",
	session.AllowAlways:  "allow a request for good",
	session.Deny:         "deny a request",
	session.Refuse:       "refuse a request",
	session.Reply:        "answer a question",
}

func (u *ui) askConsent(checked inboxAnswer, answer control.Answer) (*consentQuestion, error) {
	if u.inboxes.question != nil {
		return nil, errAnotherAsks
	}
	q := &consentQuestion{
		token:   rand.Text(),
		starter: u.inboxes.ledger.StarterOf(checked.inbox.Caller),
		item:    answer.Item,
		result:  make(chan error, 1),
	}
	yes := action.New(action.Consent, q.token)
	no := action.New(action.NoConsent, q.token)
	wish := fmt.Sprintf("An inbox from %s wants to %s of %s",
		q.starter.Name, verbPhrases[answer.Decision.Verb], checked.session.Names.Project)
	q.banner = notify.Banner{
		ID:      action.New(action.ConsentAgain, ""),
		Title:   "Did you just answer in the inbox?",
		Body:    wish + ", and to answer from now on. If that was not you, press No.",
		Sticky:  true,
		Buttons: []notify.Button{{Key: yes, Label: consentLabel}, {Key: no, Label: "No"}},
	}
	u.inboxes.question = q
	u.problems = append(u.problems,
		menu.Problem{ID: q.banner.ID, Label: wish},
		menu.Problem{ID: q.banner.ID, Label: consentLabel + " from now on", Action: yes},
		menu.Problem{ID: q.banner.ID, Label: "Do not let it", Action: no},
	)
	u.stale = true
	u.notifier.Show(q.banner)
	return q, nil
}

// awaitConsent returns nil once the user has consented. It runs off the loop.
func (u *ui) awaitConsent(r responder, q *consentQuestion, withdrawn <-chan struct{}) error {
	defer u.do(func() { u.endQuestion(q.token, errNoConsent) })
	if err := r.reply(control.Progress{Asking: true}); err != nil {
		return err
	}
	select {
	case err := <-q.result:
		return err
	case <-withdrawn:
	case <-time.After(consentPatience):
	case <-u.ctx.Done():
	}
	return errNoConsent
}

// consent takes a press on "Let it answer". It is a grant, and must be meant as an Allow must.
func (u *ui) consent(c click, token string) {
	q := u.inboxes.question
	if q == nil || q.token != token {
		return
	}
	if why := u.pressOf(c).whyUnmeant(); why != "" {
		u.log.Info("ignored a consent", "reason", why)
		u.showQuestionAgain()
		return
	}
	go func() {
		locked := u.desktop.Presence(u.ctx).Locked
		u.post(func() {
			if locked {
				u.endQuestion(token, errScreenLocked)
			} else {
				u.endQuestion(token, nil)
			}
		})
	}()
}

// showQuestionAgain brings back the banner after a press that closed it and decided nothing.
func (u *ui) showQuestionAgain() {
	if q := u.inboxes.question; q != nil {
		u.notifier.Show(q.banner)
	}
}

// endQuestion ends the question with that token, if it still stands. With no error, the user has consented.
func (u *ui) endQuestion(token string, err error) {
	q := u.inboxes.question
	if q == nil || q.token != token {
		return
	}
	if err == nil {
		u.inboxes.ledger.Consent(q.starter)
		u.log.Info("let an inbox answer", "starter", q.starter.Name, "pid", q.starter.Process.PID)
	}
	u.inboxes.question = nil
	u.clearProblem(q.banner.ID)
	q.result <- err
}

// dropStaleQuestion withdraws the question once its request has been answered elsewhere.
func (u *ui) dropStaleQuestion() {
	if q := u.inboxes.question; q != nil {
		if _, _, held := u.heldRequest(q.item); !held {
			u.endQuestion(q.token, errRequestOver)
		}
	}
}
