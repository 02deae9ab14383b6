package menu

import (
	"fmt"
	"slices"
	"time"

	"beckon/internal/action"
	"beckon/internal/board"
	"beckon/internal/event"
	"beckon/internal/state"
	"beckon/internal/text"
	"beckon/tray"
)

// The menu has to fit on a screen, however many sessions there are.
const (
	maxWaits    = 25 // rows for waits at the top level
	maxDetailed = 4  // of which these also show what is asked, and its answers
	maxTop      = 14 // rows at the top level, once the waits have had theirs
	maxSubmenu  = 30
	maxRow      = 100 // characters; more than any request that can be allowed

	indent = "    "
)

func (s Snapshot) sessionRows() (rows []tray.Item) {
	if len(s.Sessions) == 0 {
		return []tray.Item{{Label: "No sessions", Disabled: true}}
	}
	rest := s.Sessions
	for n := 0; len(rest) > 0 && rest[0].State == event.Waiting && n < maxWaits; n++ {
		rows = append(rows, s.row(rest[0], rest[0].Label(s.on(state.HideDetails))))
		if n < maxDetailed {
			rows = append(rows, s.details(rest[0])...)
		}
		rest = rest[1:]
	}

	projects := map[string][]board.Session{}
	for _, session := range rest {
		projects[session.ProjectKey()] = append(projects[session.ProjectKey()], session)
	}
	var overflow []board.Session
	for _, session := range rest {
		switch project := projects[session.ProjectKey()]; {
		case project == nil: // listed already
		case len(rows) >= maxTop:
			overflow = append(overflow, session)
		case len(project) == 1:
			rows = append(append(rows, s.row(session, session.Label(s.on(state.HideDetails)))), s.details(session)...)
		default:
			rows = append(rows, s.submenu(session.Names.Project, project))
			delete(projects, session.ProjectKey())
		}
	}
	if len(overflow) > 0 {
		rows = append(rows, s.submenu("More", overflow))
	}
	return rows
}

func (s Snapshot) submenu(name string, sessions []board.Session) tray.Item {
	menu := tray.Item{Label: text.Join(name, tally(sessions))}
	for _, session := range sessions[:min(len(sessions), maxSubmenu)] {
		menu.Items = append(menu.Items, s.row(session, session.Label(s.on(state.HideDetails))))
	}
	if more := len(sessions) - maxSubmenu; more > 0 {
		menu.Items = append(menu.Items, tray.Item{Label: fmt.Sprintf("%d more: see beckon status", more), Disabled: true})
	}
	return menu
}

func (s Snapshot) row(session board.Session, name string) tray.Item {
	var age, muted string
	// An idle row has no age, so that nothing needs redrawing while Beckon rests.
	if elapsed := s.Now.Sub(session.Since); session.State != event.Idle && elapsed >= time.Minute {
		age = text.Duration(elapsed)
	}
	if slices.Contains(s.Choices.MutedProjects, session.ProjectKey()) {
		muted = "muted"
	}
	return tray.Item{Label: text.Join(name, session.Phrase(), age, muted), Action: action.New(action.Focus, session.Key)}
}

// details are the rows under a session's own: what it asks or why it failed, and the answers.
func (s Snapshot) details(session board.Session) (rows []tray.Item) {
	private := s.on(state.HideDetails)
	if !private && session.Detail != "" && (session.State == event.Waiting || session.State == event.Failure) {
		rows = append(rows, tray.Item{Label: indent + text.Line(session.Detail, maxRow), Action: action.New(action.Focus, session.Key)})
	}
	for i, choice := range session.Choices {
		if choice.Offered(private) {
			rows = append(rows, tray.Item{Label: indent + "→ " + choice.Label, Action: action.ForAnswer(session.Key, session.Token, i)})
		}
	}
	return rows
}
