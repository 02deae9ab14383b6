package app

import (
	"errors"
	"slices"
	"time"

	"beckon/internal/control"
	"beckon/internal/session"
	"beckon/internal/trust"
)

// maxInboxes is how many inboxes may be open at once.
const maxInboxes = 32

// inboxes is all that the ui keeps for the inboxes.
type inboxes struct {
	open     []*openInbox      // oldest first
	recent   []session.Session // finishes and failures, newest first
	ledger   trust.Ledger
	question *consentQuestion // the one that is on the desktop, or nil

	openingSince time.Time // when a window was asked for whose inbox has not come yet
	toReview     string    // the key of the session that this window is for
}

// An openInbox is a client that follows the inbox.
type openInbox struct {
	trust.Caller
	shown    map[string]*session.Content // by the ID of each item that it was last sent
	toReview string                      // the key of a session that it is to select
}

// agentProcesses lists the processes of this machine's sessions.
func (u *ui) agentProcesses() (processes []session.Process) {
	for _, s := range u.board.Sessions() {
		processes = append(processes, s.Origin.Process)
	}
	return processes
}

// serveInbox serves the requests for which it matters who asks.
func (a *app) serveInbox(r responder, request control.Request) error {
	var err error
	switch {
	case a.ui == nil:
		return errRelayOnly
	case request.Op == control.OpInbox:
		return a.streamInbox(r, request.Argument)
	case request.Op == control.OpAnswer:
		err = a.ui.answerFromInbox(r, request.Argument)
	default:
		err = a.ui.inboxRequested(r.Peer())
	}
	if err != nil {
		return err
	}
	return r.reply(control.Progress{Done: true})
}

// streamInbox serves one inbox for as long as it is open.
func (a *app) streamInbox(r responder, ticket string) error {
	u := a.ui
	agents, err := ask(a, u.agentProcesses)
	if err != nil {
		return err
	}
	program, _ := InboxProgram() // without one, every caller is barred
	in := &openInbox{Caller: trust.Examine(r.Peer(), program, agents)}
	admitted, _ := ask(a, func() bool { return u.admitInbox(in, ticket) })
	if !admitted {
		return errors.New("too many inboxes are open; close one")
	}
	defer a.post(func() {
		u.inboxes.open = slices.DeleteFunc(u.inboxes.open, func(other *openInbox) bool { return other == in })
	})
	return a.follow(r, newFollower(), func(map[string]session.Session) []any { return []any{u.updateFor(in)} })
}

func (u *ui) admitInbox(in *openInbox, ticket string) bool {
	if len(u.inboxes.open) >= maxInboxes {
		return false
	}
	u.inboxes.ledger.Admit(in.Caller, ticket, u.now)
	if ticket != "" && in.Barred == "" {
		in.toReview = u.inboxes.toReview
		u.inboxes.toReview = ""
		u.inboxes.openingSince = time.Time{}
	}
	u.inboxes.open = append(u.inboxes.open, in)
	starter := u.inboxes.ledger.StarterOf(in.Caller)
	u.log.Info("an inbox opened", "pid", in.Process.PID, "starter", starter.Name, "barred", in.Barred)
	return true
}

// updateFor returns the inbox as it is now, without the contents that this client has already.
func (u *ui) updateFor(in *openInbox) control.Inbox {
	inbox := u.inbox()
	inbox.Barred = in.Barred
	shown := map[string]*session.Content{}
	for item := range inbox.All() {
		shown[item.ID] = item.Content
		if item.Content != nil && item.Content == in.shown[item.ID] {
			item.Content = nil
			item.SameContent = true
		}
		if in.Barred != "" {
			item.Verbs = nil
		}
		if item.Session == in.toReview && inbox.Select == "" {
			inbox.Select = item.ID
		}
	}
	in.shown = shown
	in.toReview = ""
	return inbox
}

// visitByKey goes to a session for an inbox. It runs off the loop.
func (u *ui) visitByKey(key string) error {
	var planned *trip
	u.do(func() {
		if s, found := u.board.Session(key); found {
			planned = new(u.planTrip(s, ""))
		}
	})
	if planned == nil {
		return errSessionEnded
	}
	return u.travel(*planned)
}
