package control

import (
	"iter"
	"time"

	"beckon/internal/session"
)

// Inbox is all that an inbox shows.
type Inbox struct {
	Items  []Item `json:"items"`            // most urgent first
	Recent []Item `json:"recent,omitempty"` // finishes and failures that have left Items, newest first

	// HideDetails is the user's setting. While it is on, items have no Summary, no Content and no grants.
	HideDetails bool `json:"hide_details,omitempty"`
	// Barred says why this inbox may never answer, or is "".
	Barred string `json:"barred,omitempty"`
	// Select is the ID of an item that the user has just asked to review. It is sent once.
	Select string `json:"select,omitempty"`
}

// All yields each item, the recent ones last.
func (in Inbox) All() iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		for _, items := range [][]Item{in.Items, in.Recent} {
			for i := range items {
				if !yield(&items[i]) {
					return
				}
			}
		}
	}
}

// Item is one session. A session with several open requests has an item for each.
type Item struct {
	ID      string        `json:"id"`      // differs for each request, finish and failure
	Session string        `json:"session"` // the session's key
	Label   string        `json:"label"`
	Branch  string        `json:"branch,omitempty"`
	Host    string        `json:"host,omitempty"` // a remote's name: its paths mean nothing on this machine
	State   session.State `json:"state"`
	Need    session.Need  `json:"need,omitempty"`
	Since   time.Time     `json:"since"`
	Muted   bool          `json:"muted,omitempty"`

	Summary string           `json:"summary,omitempty"` // one line: the request, the activity or the reply
	Content *session.Content `json:"content,omitempty"` // nil if Summary is all that is known
	// SameContent stands for the Content that was last sent under this ID. InboxClient puts that back.
	SameContent bool `json:"same_content,omitempty"`

	Verbs []session.Verb `json:"verbs,omitempty"` // the answers that the request takes
	Why   string         `json:"why,omitempty"`   // a sentence that says why a wait takes no answer, or no grant
}
