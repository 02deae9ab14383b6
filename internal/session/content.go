package session

import "strings"

// MaxContent is the size of the largest request or reply that Beckon keeps whole, in bytes of the agent's JSON.
const MaxContent = 256 << 10

// Content is a request or a reply in full. It is never changed once it is made, and never written to disk.
//
// Unlike all other text in this package, its strings are not cleaned: a reader must see
// what is really there. Whoever shows them must make control characters visible.
type Content struct {
	Tool string `json:"tool,omitempty"` // the agent's name for it; "" for a reply
	Dir  string `json:"dir,omitempty"`  // the folder that the tool runs in

	Command     string      `json:"command,omitempty"`
	Description string      `json:"description,omitempty"` // the agent's own words for the command
	File        *FileChange `json:"file,omitempty"`
	Markdown    string      `json:"markdown,omitempty"` // a plan or a reply
	Questions   []Query     `json:"questions,omitempty"`
	// Arguments holds every argument that the fields above do not, in the agent's order.
	Arguments []Argument `json:"arguments,omitempty"`

	// Rule is the permission rule that covers this request and as little else as it can, or "" if there is none.
	Rule string `json:"rule,omitempty"`
	// RulePath is the file that Rule names, if it names one.
	RulePath string `json:"-"`
	// TooLarge is set if it is larger than MaxContent. Only Tool and Dir are kept then.
	TooLarge bool `json:"too_large,omitempty"`
}

// Argument returns the value of the argument with that name, or "".
func (c *Content) Argument(name string) string {
	for _, argument := range c.Arguments {
		if argument.Name == name {
			return argument.Value
		}
	}
	return ""
}

// FileChange is an edit or a write.
type FileChange struct {
	Path    string `json:"path"`              // absolute
	Edits   []Edit `json:"edits,omitempty"`   // in order; none for a write
	Written string `json:"written,omitempty"` // for a write: all that the file is to hold
}

// Edit replaces the first Old in a file, or each one.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
	All bool   `json:"all,omitempty"`
	// TakesLineBreak is set if a line break that follows Old goes too, even if that joins two lines.
	TakesLineBreak bool `json:"takes_line_break,omitempty"`
}

// Replaced returns the words that the edit replaces in a text.
func (e Edit) Replaced(text string) string {
	if e.TakesLineBreak && strings.Contains(text, e.Old+"\n") {
		return e.Old + "\n"
	}
	return e.Old
}

// Query is one question with its options.
type Query struct {
	Header  string   `json:"header,omitempty"`
	Text    string   `json:"text"`
	Several bool     `json:"several,omitempty"` // more than one option may be chosen
	Options []Option `json:"options,omitempty"`
}

// Option is one answer that a Query offers.
type Option struct {
	Label       string     `json:"label"`
	Description string     `json:"description,omitempty"`
	More        []Argument `json:"more,omitempty"` // whatever else the agent says of it, such as a preview
}

// Argument is one argument of a tool. A value that is not a string is given as indented JSON.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
