package watch

import (
	"path/filepath"
	"testing"

	"beckon/internal/dev/rig"
)

func TestFindProject(t *testing.T) {
	a := rig.NewAccount(t)
	in := func(path string) string { return filepath.Join(a.Home, path) }
	a.Write(".git/HEAD", "ref: refs/heads/dotfiles\n")
	a.Write("api/.git/HEAD", "ref: refs/heads/main\n")
	a.Write("api/vendor/lib/.git", "gitdir: ../../.git/modules/lib\n")
	a.Write("api/.git/modules/lib/HEAD", "4b825dc642cb6eb9a060e54bf8d69288fbee4904\n")
	a.Write("elsewhere/feature/.git", "gitdir: "+filepath.ToSlash(in("api/.git/worktrees/feature"))+"\r\n")
	a.Write("api/.git/worktrees/feature/HEAD", "ref: refs/heads/fix/login\r\n")
	a.Write("bare/main/.git", "gitdir: ../.bare/worktrees/main\n")
	a.Write("worktrees/.git/HEAD", "ref: refs/heads/.invalid\n")
	a.Write("odd/.git/HEAD", "ref: refs/heads/a\u202eb\x1b\n")
	type place struct{ root, worktree, branch string }
	for dir, want := range map[string]place{
		"api":                   {"api", "", "main"},
		"api/cmd/tool":          {"api", "", "main"},
		"api/vendor/lib":        {"api/vendor/lib", "", ""},
		"elsewhere/feature/sub": {"api", "feature", "fix/login"},
		"bare/main":             {"bare", "main", ""},
		"notes/today":           {"notes/today", "", ""},
		"worktrees":             {"worktrees", "", ""},
		"odd":                   {"odd", "", "ab"},
	} {
		want.root = in(want.root)
		found := findProject(in(dir), a.Home)
		if got := (place{found.root, found.worktree, readBranch(found.head)}); got != want {
			t.Errorf("%s is in %+v, want %+v", dir, got, want)
		}
	}
}
