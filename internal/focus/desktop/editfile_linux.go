package desktop

import "context"

// EditFile opens a text file in the user's editor. The programs that show a folder open any file too.
func EditFile(ctx context.Context, path string) error { return ShowFolder(ctx, path) }
