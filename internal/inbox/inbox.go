// Package inbox is the terminal view that shows any request whole and takes its answer.
//
// It decides when a key counts. Whether an answer counts is for the app to decide.
// Its libraries cost memory from the start, so only cmd/beckon-inbox may link it.
package inbox

import (
	"context"
	"errors"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"beckon/internal/control"
	"beckon/internal/session"
)

// App is the running Beckon, as the inbox needs it.
type App interface {
	// Follow calls show with the whole inbox, at first and at each change, until ctx ends or the app has gone.
	Follow(ctx context.Context, show func(control.Inbox)) error
	// Answer returns once the decision has reached the agent, or with a sentence that says why not.
	// It calls asking if the user must first press "Let it answer" on the desktop; ending ctx withdraws the answer.
	Answer(ctx context.Context, itemID string, d session.Decision, asking func()) error
	Visit(ctx context.Context, sessionKey string) error
	Mute(ctx context.Context, sessionKey string, on bool) error
}

// retryAfter is the pause before the inbox looks for the app again.
const retryAfter = 500 * time.Millisecond

// Run shows the inbox on the terminal until the user quits or ctx ends. The options are for tests.
func Run(ctx context.Context, app App, options ...tea.ProgramOption) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // withdraws an answer that still waits

	m := newModel(ctx, app, systemClock{})
	// A popup belongs to no pane, so tmux names only its server there.
	m.inPopup = os.Getenv("TMUX") != "" && os.Getenv("TMUX_PANE") == ""
	options = append(options, tea.WithContext(ctx))
	if os.Getenv("NO_COLOR") != "" {
		// Bubble Tea by itself heeds only values such as 1 and true.
		options = append(options, tea.WithColorProfile(colorprofile.ASCII))
	}
	program := tea.NewProgram(m, options...)
	m.send = program.Send
	go follow(ctx, app, program.Send)

	_, err := program.Run()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}

// follow passes on what the app shows, and keeps looking for the app while it is gone.
func follow(ctx context.Context, app App, send func(tea.Msg)) {
	for {
		err := app.Follow(ctx, func(inbox control.Inbox) { send(inbox) })
		send(appGone{err})
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryAfter):
		}
	}
}

// clock is the time, which tests replace.
type clock interface {
	Now() time.Time
	After(wait time.Duration, msg tea.Msg) tea.Cmd
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

func (systemClock) After(wait time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(wait, func(time.Time) tea.Msg { return msg })
}
