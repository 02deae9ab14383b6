package desktop

import (
	"context"

	"beckon/internal/focus/query"
	"beckon/internal/sys/macos"
)

// EditFile opens a file in the user's editor for plain text, since a Mac has no program for .toml at first.
func EditFile(ctx context.Context, path string) error {
	return query.Launch(ctx, macos.Program("/usr/bin/open"), "-t", path)
}
