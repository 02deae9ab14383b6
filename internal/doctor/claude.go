package doctor

import (
	"os"
	"path/filepath"
	"slices"

	"beckon/installer"
	"beckon/internal/hookfile"
)

type scope int

const (
	userScope scope = iota
	projectScope
	managedScope
)

// A claudeFile is one of Claude Code's settings files, with the keys that bear on alerts.
type claudeFile struct {
	path  string
	scope scope
	err   error
	doc   *hookfile.Document // nil with an error

	DisableAllHooks       *bool
	AllowManagedHooksOnly bool
	PreferredNotifChannel string
	EnabledPlugins        map[string]any
}

// readClaudeFiles lists the files that exist, each overriding those before it.
func readClaudeFiles(user []installer.Settings, dir string) (files []claudeFile) {
	add := func(scope scope, paths ...string) {
		for _, path := range paths {
			if !exists(path) || slices.ContainsFunc(files, func(f claudeFile) bool { return f.path == path }) {
				continue
			}
			f := claudeFile{path: path, scope: scope}
			if f.doc, f.err = hookfile.Load(path, hookfile.Rules{BOM: true}); f.err == nil {
				_ = f.doc.Decode(&f) // a key of another type stays unset
			}
			files = append(files, f)
		}
	}
	for _, s := range slices.Backward(user) {
		add(userScope, s.Path)
	}
	if project := projectFolder(dir); project != "" {
		add(projectScope, filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json"))
	}
	parts, _ := filepath.Glob(filepath.Join(managedDir, "managed-settings.d", "*.json"))
	add(managedScope, append([]string{filepath.Join(managedDir, "managed-settings.json")}, parts...)...)
	return files
}

// projectFolder is the nearest .claude from dir up to its repository's top.
func projectFolder(dir string) string {
	home, _ := os.UserHomeDir()
	for start := dir; dir != ""; dir = filepath.Dir(dir) {
		folder := filepath.Join(dir, ".claude")
		switch {
		case dir == home && dir != start: // that one holds the user's settings
			return ""
		case exists(folder):
			return folder
		case dir == filepath.Dir(dir) || exists(filepath.Join(dir, ".git")):
			return ""
		}
	}
	return ""
}

func (f claudeFile) entries() []hookfile.Entry {
	if f.doc == nil {
		return nil
	}
	return f.doc.Entries()
}

func isOurs(e hookfile.Entry) bool { return e.Handler.Argv() != nil }
