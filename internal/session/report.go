package session

import (
	"strings"
	"time"

	"beckon/internal/deadline"
)

// Report is a session as a relay describes it to the app on another machine.
// It carries conclusions, not raw events, so that one report catches up on any
// gap, and it carries ages, not times, because the two clocks may differ.
type Report struct {
	Key        string `json:"key"`
	Gone       bool   `json:"gone,omitempty"`
	Quit       bool   `json:"quit,omitempty"`
	ID         string `json:"id"`
	Agent      string `json:"agent"`
	AgentTitle string `json:"-"` // filled in by the app that takes the report
	Dir        string `json:"dir"`
	Root       string `json:"root"`
	Worktree   string `json:"worktree,omitempty"`
	Title      string `json:"title,omitempty"`
	Named      bool   `json:"named,omitempty"`
	Branch     string `json:"branch,omitempty"`
	WTSession  string `json:"wt_session,omitempty"` // as in Place

	State    State  `json:"state"`
	Need     Need   `json:"need,omitempty"`
	Cause    Cause  `json:"cause,omitempty"`
	Detail   string `json:"detail,omitempty"`
	Others   string `json:"others,omitempty"`
	Activity string `json:"activity,omitempty"`
	Open     int    `json:"open,omitempty"`
	Quiet    bool   `json:"quiet,omitempty"`

	Content *Content `json:"content,omitempty"` // between machines it travels in pieces, ahead of the report

	Episode int64         `json:"episode"` // differs for each wait, finish and failure
	Prompt  int64         `json:"prompt"`  // differs for each prompt that a person typed
	Age     time.Duration `json:"age"`
	Took    time.Duration `json:"took,omitempty"`
}

// Report describes a session of this machine for an app on another.
func (s Session) Report(now time.Time) Report {
	o := s.Origin
	return Report{
		Key:       s.Key,
		Gone:      s.Gone,
		Quit:      s.Quit,
		ID:        o.ID,
		Agent:     o.Agent,
		Dir:       o.Dir,
		Root:      o.Root,
		Worktree:  o.Worktree,
		Title:     s.Title,
		Named:     s.Named,
		Branch:    s.Branch,
		WTSession: o.Place.WTSession,
		State:     s.State,
		Need:      s.Need,
		Cause:     s.Cause,
		Detail:    s.Detail,
		Content:   s.Content,
		Others:    s.Others,
		Activity:  s.Activity,
		Open:      s.Open,
		Quiet:     s.Quiet,
		Episode:   s.Episode,
		Prompt:    s.Prompt,
		Age:       deadline.Elapsed(s.Since, now),
		Took:      s.Took,
	}
}

// RemoteKey is the key under which the session's own machine knows it.
func (s Session) RemoteKey() string { return strings.TrimPrefix(s.Key, RemotePrefix(s.Host)) }

// RemotePrefix starts the key of each of a remote's sessions.
func RemotePrefix(host string) string { return "@" + host + "/" }
