package focus

import (
	"context"

	"beckon/internal/focus/desktop"
	"beckon/internal/focus/query"
)

// EditFile opens a text file of Beckon's own in the user's editor. It is not for a path from a payload.
func EditFile(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, query.RaiseLimit)
	defer cancel()
	return desktop.EditFile(ctx, path)
}
