package watch

import (
	"os"
	"path/filepath"
	"strings"

	"beckon/internal/text"
)

// findProject returns the repository that holds dir, or dir itself. For a linked
// worktree it returns the main repository, and the worktree's name.
func findProject(dir, home string) (root, worktree string) {
	if !filepath.IsAbs(dir) {
		return dir, ""
	}
	dir = filepath.Clean(dir)
	// A repository of dotfiles in the home folder does not make everything one project.
	for at := dir; at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err != nil {
			continue
		}
		if main := mainRepository(at); main != "" {
			return main, folderName(at)
		}
		return at, ""
	}
	return dir, ""
}

// mainRepository follows the file "gitdir: REPOSITORY/.git/worktrees/NAME" that stands for a linked worktree's .git.
func mainRepository(worktree string) string {
	content, _ := readSmall(filepath.Join(worktree, ".git"), 4<<10)
	gitDir, found := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(worktree, gitDir)
	}
	if !found || filepath.Base(filepath.Dir(gitDir)) != "worktrees" {
		return ""
	}
	common := filepath.Dir(filepath.Dir(gitDir))
	if strings.HasPrefix(filepath.Base(common), ".") { // .git, or .bare beside its worktrees
		return filepath.Dir(common)
	}
	return strings.TrimSuffix(common, ".git")
}

func folderName(dir string) string {
	if dir == "" {
		return ""
	}
	return text.Line(filepath.Base(dir), 48)
}
