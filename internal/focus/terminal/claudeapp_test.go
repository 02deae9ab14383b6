package terminal

import (
	"context"
	"errors"
	"testing"

	"beckon/internal/focus/query"
)

func TestOnlyAChatsOwnIDBecomesALinkToTheClaudeApp(t *testing.T) {
	const id = "local_0a1b2c3d-0000-4000-8000-0123456789ab"
	for given, want := range map[string]string{
		id:                        "claude://claude.ai/epitaxy/" + id,
		"":                        "",
		id[len("local_"):]:        "",
		id + "/../../resume?x=1":  "",
		"../resume?session=" + id: "",
	} {
		opened := ""
		app := claudeApp(nil, func(_ context.Context, link string) error {
			opened = link
			return nil
		})
		err := app.SelectTab(t.Context(), &Host{Env: query.Env{"CLAUDE_CODE_HOST_SESSION_ID": given}})
		if opened != want || errors.Is(err, ErrNoControl) != (want == "") {
			t.Errorf("%q opened %q, with the error %v", given, opened, err)
		}
	}
}
