package event

import "time"

// Report is a session as a relay describes it to the app on another machine.
// It carries conclusions, not raw events, so that one report catches up on any
// gap, and it carries ages, not times, because the two clocks may differ.
type Report struct {
	Key      string `json:"key"`
	Gone     bool   `json:"gone,omitempty"`
	Quit     bool   `json:"quit,omitempty"`
	ID       string `json:"id"`
	Agent    string `json:"agent"`
	Dir      string `json:"dir"`
	Root     string `json:"root"`
	Worktree string `json:"worktree,omitempty"`
	Title    string `json:"title,omitempty"`

	State  State  `json:"state"`
	Need   Need   `json:"need,omitempty"`
	Cause  Cause  `json:"cause,omitempty"`
	Detail string `json:"detail,omitempty"`
	Open   int    `json:"open,omitempty"`
	Quiet  bool   `json:"quiet,omitempty"`

	Episode int64         `json:"episode"` // differs for each wait, finish and failure
	Prompt  int64         `json:"prompt"`  // differs for each prompt that a person typed
	Age     time.Duration `json:"age"`
	Took    time.Duration `json:"took,omitempty"`
}
