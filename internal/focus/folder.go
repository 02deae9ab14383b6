package focus

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// OpenFolder shows an existing local folder in the file manager.
func OpenFolder(ctx context.Context, dir string) error {
	local, err := localFolder(dir)
	if err == nil {
		err = showFolder(ctx, local)
	}
	if err != nil {
		return fmt.Errorf("open the folder %q: %w", dir, err)
	}
	return nil
}

// localFolder resolves a payload's path to one that no program can take for an
// option, a URL or a file to run.
func localFolder(dir string) (string, error) {
	// Merely looking at a network share would send it the user's credentials.
	const driveLetter = len("C:")
	if !filepath.IsAbs(dir) || len(filepath.VolumeName(dir)) > driveLetter {
		return "", fmt.Errorf("%w: it is not a full path on this machine", os.ErrInvalid)
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%w: it is not a folder", os.ErrInvalid)
	}
	return dir, nil
}

// within reports whether path is dir or lies under it.
func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}
