// Package inbox is the terminal view that shows any request whole and takes its answer.
//
// It decides when a key counts. Whether an answer counts is for the app to decide.
// Its libraries cost memory from the start, so only cmd/beckon-inbox may link it.
package inbox

import (
	"context"

	tea "charm.land/bubbletea/v2"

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

// Run shows the inbox on the terminal until the user quits or ctx ends.
func Run(ctx context.Context, app App) error {
	program := tea.NewProgram(list{}, tea.WithContext(ctx))
	go app.Follow(ctx, func(in control.Inbox) { program.Send(in) }) //nolint:errcheck // the list stays as it was
	_, err := program.Run()
	return err
}

type list control.Inbox

func (l list) Init() tea.Cmd { return nil }

func (l list) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case control.Inbox:
		return list(msg), nil
	case tea.KeyPressMsg:
		return l, tea.Quit
	}
	return l, nil
}

func (l list) View() tea.View {
	var rows string
	for _, item := range l.Items {
		rows += item.Label + "  " + item.Summary + "\n"
	}
	return tea.NewView(rows)
}
