package control

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"beckon/internal/session"
)

// The operations of an inbox.
const (
	OpInbox     = "inbox"      // a ticket or ""; replies Inbox, again at each change
	OpAnswer    = "answer"     // an Answer as JSON; replies Progress until it is Done
	OpVisit     = "visit"      // a session's key; goes there
	OpOpenInbox = "open-inbox" // opens an inbox in a window of its own, or raises one
)

// Answer is an inbox's decision about one item. The app takes it only from an inbox that the user trusts.
type Answer struct {
	Item     string           `json:"item"`
	Decision session.Decision `json:"decision"`
}

// Progress says how far an Answer has come.
type Progress struct {
	Asking bool `json:"asking,omitempty"` // the user is being asked to let this inbox answer
	Done   bool `json:"done,omitempty"`
}

// InboxClient is an inbox's way to the app.
type InboxClient struct {
	Ticket string // from the app, if that opened this inbox
}

// Follow calls show with the whole inbox, at first and at each change, until ctx ends or the app has gone.
func (c InboxClient) Follow(ctx context.Context, show func(Inbox)) error {
	var known map[string]*session.Content
	return Stream(ctx, Request{OpInbox, c.Ticket}, func(inbox Inbox) error {
		contents := map[string]*session.Content{}
		for item := range inbox.All() {
			if item.SameContent {
				item.Content = known[item.ID]
				item.SameContent = false
			}
			contents[item.ID] = item.Content
		}
		known = contents
		show(inbox)
		return nil
	})
}

// Answer returns once the decision has reached the agent. It calls asking if the user must first consent.
func (InboxClient) Answer(ctx context.Context, item string, d session.Decision, asking func()) error {
	argument, err := json.Marshal(Answer{item, d})
	if err != nil {
		return err
	}
	done := false
	err = Stream(ctx, Request{OpAnswer, string(argument)}, func(p Progress) error {
		if p.Asking {
			asking()
		}
		done = p.Done
		return nil
	})
	switch {
	case done:
		return nil
	case errors.Is(err, io.EOF):
		return ErrNotRunning
	}
	return err
}

// Visit goes to a session's pane.
func (InboxClient) Visit(ctx context.Context, key string) error { return Do(ctx, OpVisit, key) }

// Mute mutes one session, or ends its mute.
func (InboxClient) Mute(ctx context.Context, key string, on bool) error {
	if on {
		return Do(ctx, OpMuteSession, key)
	}
	return Do(ctx, OpUnmuteSession, key)
}
