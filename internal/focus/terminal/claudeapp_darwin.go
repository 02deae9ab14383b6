package terminal

import (
	"context"

	"beckon/internal/focus/query"
	"beckon/internal/sys/macos"
)

var _ = register(claudeApp(inBundle("Claude.app"), openLink))

func openLink(ctx context.Context, link string) error {
	return query.Launch(ctx, macos.Program("/usr/bin/open"), link)
}
