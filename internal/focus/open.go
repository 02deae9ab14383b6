package focus

import (
	"context"
	"fmt"

	"beckon/internal/focus/desktop"
	"beckon/internal/focus/query"
)

// OpenFolder shows an existing local folder in the file manager.
func OpenFolder(ctx context.Context, dir string) error {
	ctx, cache, cancel := query.Start(ctx, query.RaiseLimit)
	defer cancel()
	local, err := cache.LocalFolder(ctx, dir)
	if err == nil {
		err = desktop.ShowFolder(ctx, local)
	}
	if err != nil {
		return fmt.Errorf("open the folder %q: %w", dir, err)
	}
	return nil
}

// EditFile opens a text file of Beckon's own in the user's editor. It is not for a path from a payload.
func EditFile(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, query.RaiseLimit)
	defer cancel()
	return desktop.EditFile(ctx, path)
}
