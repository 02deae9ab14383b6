package state

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// State is the content of state.json.
type State struct {
	Version int `json:"version"`
	Choices
	Remotes []Remote `json:"remotes,omitempty"`
}

// Choices are the part of the state that the app's menu changes.
type Choices struct {
	Toggles
	MutedUntil    time.Time `json:"muted_until,omitzero"`
	MutedProjects []string  `json:"muted_projects,omitempty"`
	Invited       bool      `json:"invited,omitempty"` // to install, once
}

// MuteFor mutes from now on; a span of 0 unmutes. The end is by the wall clock, so that sleep counts.
func (c *Choices) MuteFor(span time.Duration, now time.Time) {
	c.MutedUntil = time.Time{}
	if span > 0 {
		c.MutedUntil = now.Add(span).Round(0)
	}
}

// Toggles can be set in the menu and in config.toml. Nil means not set.
type Toggles struct {
	Sounds       *bool `json:"sounds,omitempty" toml:"sounds"`
	HideDetails  *bool `json:"hide_details,omitempty" toml:"hide_details"`
	AnnounceEnds *bool `json:"announce_ends,omitempty" toml:"announce_ends"`
	Answers      *bool `json:"answer_buttons,omitempty" toml:"answer_buttons"`
}

// Toggle describes one field of Toggles.
type Toggle struct {
	Name, Label string
	preset      bool
	field       func(*Toggles) **bool
}

// The toggles.
var (
	Sounds       = Toggle{"sounds", "Play sounds", true, func(t *Toggles) **bool { return &t.Sounds }}
	Answers      = Toggle{"answer_buttons", "Answer from banners", true, func(t *Toggles) **bool { return &t.Answers }}
	HideDetails  = Toggle{"hide_details", "Hide details", false, func(t *Toggles) **bool { return &t.HideDetails }}
	AnnounceEnds = Toggle{"announce_ends", "Announce every session's end", false, func(t *Toggles) **bool { return &t.AnnounceEnds }}

	AllToggles = []Toggle{Sounds, Answers, HideDetails, AnnounceEnds}
)

// On is the toggle's value in the first of the sources that sets it.
func (t Toggle) On(sources ...Toggles) bool {
	for _, source := range sources {
		if t.SetIn(source) {
			return **t.field(&source)
		}
	}
	return t.preset
}

// SetIn reports whether the source sets the toggle.
func (t Toggle) SetIn(source Toggles) bool { return *t.field(&source) != nil }

// Flip turns the toggle over.
func (t Toggle) Flip(in *Toggles) { *t.field(in) = new(!t.On(*in)) }

// Remote is another machine, and the command that reaches its relay.
type Remote struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
}

func statePath(dir string) string { return filepath.Join(dir, "state.json") }

// Load reads the state in dir. With an error comes the empty state.
func Load(dir string) (State, error) {
	var s State
	if err := read(statePath(dir), &s); err != nil {
		return State{}, err
	}
	return s, nil
}

// Update changes the state in dir under a lock, because the app and the commands both do.
// A damaged file is first moved to state.json.damaged, where its remotes can still be read.
func Update(dir string, change func(*State) error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := statePath(dir)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	s, err := Load(dir)
	if errors.Is(err, ErrDamaged) {
		err = os.Rename(path, path+".damaged")
	}
	if err != nil {
		return err
	}
	if err := change(&s); err != nil {
		return err
	}
	s.Version = formatVersion
	return write(path, s)
}
