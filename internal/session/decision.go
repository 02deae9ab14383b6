package session

// Verb says what a Decision does.
type Verb string

// The verbs.
const (
	AllowOnce    Verb = "allow"   // also approves a plan
	AllowSession Verb = "session" // adds Content.Rule until the session ends
	AllowAlways  Verb = "always"  // adds Content.Rule to the project's local settings
	Deny         Verb = "deny"    // and stops the turn
	Refuse       Verb = "refuse"  // gives Decision.Reason, and the turn goes on
	Reply        Verb = "reply"   // answers the questions with Decision.Replies
)

// Grants reports whether the verb is anything but a refusal.
func (v Verb) Grants() bool { return v != Deny && v != Refuse }

// Decision is the user's answer to a request that they have seen whole.
type Decision struct {
	Verb    Verb         `json:"verb"`
	Reason  string       `json:"reason,omitempty"`
	Replies []QueryReply `json:"replies,omitempty"` // one for each question, in order
}

// QueryReply answers one Query, with options or else with the user's own words.
type QueryReply struct {
	Options []int  `json:"options,omitempty"` // indexes into Query.Options
	Text    string `json:"text,omitempty"`
}
