package editor

import (
	"slices"
	"time"
)

const (
	// reportDelay is how long after a key or a click the app hears of its effect, at most.
	reportDelay = 2 * time.Second
	// releaseDelay is how long after that the key or the button may still be coming up.
	releaseDelay = 500 * time.Millisecond
)

// Input says when the user last did what. A time is zero if it is not known.
type Input struct {
	Last      time.Time // touched the keyboard or the mouse
	InSession time.Time // sent the session a prompt, or answered it in its own dialog
}

// Watched reports whether there is evidence that the user is looking at a tab of the window.
//
// The editor does not say when its panel closes, or when another view covers the terminal. Either takes a key or a
// click, though. So the tab counts as watched only while the user's very last input is one that went to it.
func (w *Window) Watched(tab int, input Input) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	// Some desktops count idle time in steps, so the last input can seem to move back. Keep the latest.
	if input.Last.After(w.lastInput) {
		w.lastInput = input.Last
	}
	input.Last = w.lastInput

	isTerminal := slices.Contains(w.report.Terminals, tab)
	anotherIsActive := isTerminal && w.report.Active != tab
	if !w.report.Focused || anotherIsActive {
		return false
	}
	justTyped := input.lastCaused(input.InSession) && w.changed.Before(input.InSession)
	justPicked := isTerminal && w.picked && input.lastCaused(w.changed)
	return justTyped || justPicked
}

// lastCaused reports whether the last input can be the cause of what the app heard at that time.
func (i Input) lastCaused(heard time.Time) bool {
	return !heard.IsZero() && i.Last.After(heard.Add(-reportDelay)) && i.Last.Before(heard.Add(releaseDelay))
}
