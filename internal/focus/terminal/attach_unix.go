//go:build unix

package terminal

import "beckon/internal/focus/query"

// Attach names the tmux session by its id, since a name could be read as a pattern.
func (p tmuxPane) Attach() query.Attachment {
	return query.Attachment{Command: []string{p.program, "-S", p.socket, "attach", "-t", p.links[0].session}}
}
