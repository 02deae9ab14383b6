package terminal

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"beckon/internal/focus/query"
	"beckon/internal/sys/proc"
)

// A codeBuild is VS Code, or an editor that is built from it.
type codeBuild struct {
	name     string
	program  string   // its command
	settings string   // the name of its settings folder, which is also that of its processes on some systems
	bundle   string   // its app on macOS, where the names of its processes are not enough
	folders  []string // as in Terminal
}

func (b codeBuild) terminal() *Terminal {
	return withExtension(&Terminal{Name: b.name, Matches: b.matches, Folders: b.folders, Present: b.present})
}

func (b codeBuild) matches(p proc.Info, env query.Env) bool {
	name := p.Program()
	product := strings.ToLower(b.settings)
	if name == b.program || name == product || strings.HasPrefix(name, product+" helper") {
		return true
	}
	return b.bundle != "" && inBundle(b.bundle)(p, env)
}

func (b codeBuild) present(ctx context.Context, h *Host) error {
	project, err := findProject(ctx, h, b.openFolderAround)
	if err != nil {
		return err
	}
	launcher, err := b.launcher(h)
	if err != nil {
		return err
	}
	return raiseProject(ctx, h, launcher, project)
}

// launcher finds the editor's command. On Windows that is a batch file, whose arguments a shell would read.
// There the editor itself is started again: it hands its arguments to the running one and exits.
func (b codeBuild) launcher(h *Host) (string, error) {
	const onMac = "../Resources/app/bin/"
	const cursorOnWindows = "resources/app/bin/"
	main := h.mainProcess()
	launcher, err := h.findProgram(main, "bin/"+b.program, onMac+b.program, onMac+"code", cursorOnWindows+b.program)
	if strings.EqualFold(filepath.Ext(launcher), ".cmd") {
		return proc.Exe(main.PID)
	}
	return launcher, err
}

// openFolderAround returns the innermost open folder that holds dir, or "".
// Given any other folder, the launcher would open a new window.
func (b codeBuild) openFolderAround(dir string) string {
	innermost := ""
	for _, folder := range b.openFolders() {
		resolved, err := filepath.EvalSymlinks(folder)
		holdsDir := within(folder, dir) || err == nil && within(resolved, dir)
		if holdsDir && len(folder) > len(innermost) {
			innermost = folder
		}
	}
	return innermost
}

// openFolders reads a list that the editor keeps current, to restore unsaved files after a crash.
func (b codeBuild) openFolders() []string {
	config, err := os.UserConfigDir()
	if err != nil {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(config, b.settings, "User", "globalStorage", "storage.json"))
	var storage struct {
		BackupWorkspaces struct{ Folders []struct{ FolderURI string } }
	}
	if json.Unmarshal(data, &storage) != nil {
		return nil
	}
	var folders []string
	for _, open := range storage.BackupWorkspaces.Folders {
		if folder, ok := pathOfURI(open.FolderURI); ok {
			folders = append(folders, folder)
		}
	}
	return folders
}

func pathOfURI(uri string) (string, bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Host != "" {
		return "", false
	}
	path := filepath.FromSlash(u.Path)
	if len(path) > 1 && filepath.VolumeName(path[1:]) != "" {
		path = path[1:] // as in /c:/src
	}
	return path, filepath.IsAbs(path)
}

// within reports whether path is dir or lies under it.
func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}
