package terminal

import (
	"context"
	"errors"
	"regexp"
)

// claudeApp describes Claude's desktop app, given the system's ways to know it and to open a link.
func claudeApp(matches Matcher, openLink func(ctx context.Context, link string) error) *Terminal {
	showChat := func(ctx context.Context, h *Host) error {
		link, ok := claudeChatLink(h.Env["CLAUDE_CODE_HOST_SESSION_ID"])
		if !ok {
			return ErrNoControl
		}
		if err := openLink(ctx, link); err != nil {
			return errors.Join(ErrNoControl, err) // the window is still worth raising
		}
		return nil
	}
	return &Terminal{
		Name:      "the Claude app",
		Matches:   matches,
		Editor:    true,
		Env:       []string{"CLAUDE_CODE_HOST_SESSION_ID"},
		SelectTab: showChat,
	}
}

// claudeChatLink returns the link that goes to a chat by the app's own id.
// The other link, claude://resume with the session's id, would import a copy of the chat.
func claudeChatLink(id string) (link string, ok bool) {
	ok, _ = regexp.MatchString(`^local_[0-9a-f-]{36}$`, id)
	return "claude://claude.ai/epitaxy/" + id, ok
}
