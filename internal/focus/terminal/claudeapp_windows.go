package terminal

import (
	"context"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"

	"beckon/internal/focus/query"
	"beckon/internal/sys/proc"
)

var _ = register(claudeApp(isClaudeApp, openLink))

func openLink(_ context.Context, link string) error {
	return windows.ShellExecute(0, nil, windows.StringToUTF16Ptr(link), nil, nil, windows.SW_SHOWNORMAL)
}

// isClaudeApp tells the desktop app from Claude Code, which has the same name.
func isClaudeApp(p proc.Info, _ query.Env) bool {
	if p.Program() != "claude" {
		return false
	}
	exe, err := proc.Exe(p.PID)
	if err != nil {
		return false
	}
	_, err = os.Stat(filepath.Join(filepath.Dir(exe), "resources", "app.asar"))
	return err == nil
}
