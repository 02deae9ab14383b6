package session

// Request is something that an agent wants answered.
type Request struct {
	ID      string // given by the board; no other request of the session ever has it
	Key     string // the same for a request and for the end of its tool
	Need    Need
	Text    string
	Content *Content // nil if Text is all that is known
	Choices []Choice // what a button can answer
	Token   string   // names the hook that is held for it, if any

	Verbs []Verb // what its hook takes from an inbox
	Input []byte // the agent's own JSON, where an answer must repeat it
	Why   string // a sentence that says why it takes no answer, or no grant, if the agent knows
}

// Choice is one answer to a Request.
type Choice struct {
	Label       string
	Description string // what the terminal says of an option besides its label
	Grants      bool   // anything but a refusal
	Output      string // what the hook prints

	// StopsTurn marks a refusal that also ends the turn. If the terminal has approved
	// the request in the meantime, it aborts the running tool.
	StopsTurn bool
	// MildOutput refuses without ending the turn. It is set for tools that it would do harm to abort.
	MildOutput string
}

// Text is all that the user must see of a choice before picking it.
func (c Choice) Text() string {
	if c.Description == "" {
		return c.Label
	}
	return c.Label + ": " + c.Description
}

// Offered reports whether the choice may be given. Where the request is hidden
// or cut short, only a refusal may: nobody approves what they have not seen.
func (c Choice) Offered(seenInFull bool) bool { return seenInFull || !c.Grants }
