package focus

import (
	"context"
	"slices"
	"strconv"
)

// The choice of window on Windows. It calls nothing of the system's, so that it
// is tested everywhere; desktop_windows.go supplies the facts.

var (
	windowsTerminal = &terminal{name: "Windows Terminal", matches: named("windowsterminal"), inspect: inspectConsole}
	classicConsole  = &terminal{name: "the console", matches: named("conhost"), inspect: inspectConsole}
)

// topLevel is a top-level window as Windows describes it.
type topLevel struct {
	handle, owner uintptr
	class         string
	pid           int
	visible, tool bool
}

// listTopLevels keeps the windows that a user would call one, then adds an entry
// for each console. Windows reports a console's window under the pid of the first
// program in it. A tab of Windows Terminal has a hidden one, owned by the window
// that holds the tab, even when the terminal is no ancestor of that program.
func listTopLevels(all []topLevel, foreground uintptr) []window {
	entry := func(handle uintptr, pid int, console *terminal) window {
		return window{id: strconv.FormatUint(uint64(handle), 10), pid: pid, active: handle == foreground, console: console}
	}
	var windows, tabs []window
	for _, w := range all {
		switch {
		case w.class == "PseudoConsoleWindow":
			if owner, _ := find(all, func(o topLevel) bool { return o.handle == w.owner }); owner.visible {
				tabs = append(tabs, entry(w.owner, w.pid, windowsTerminal))
			}
		case !w.visible || w.owner != 0 || slices.Contains(explorerClasses, w.class):
		case w.class == "ConsoleWindowClass":
			windows = append(windows, entry(w.handle, w.pid, classicConsole))
		case !w.tool || w.class == "CASCADIA_HOSTING_WINDOW_CLASS": // a tool window in quake mode
			windows = append(windows, entry(w.handle, w.pid, nil))
		}
	}
	return append(windows, tabs...)
}

// Explorer is an ancestor of nearly everything, and hosts no session.
var explorerClasses = []string{"CabinetWClass", "Progman", "WorkerW", "Shell_TrayWnd", "Shell_SecondaryTrayWnd"}

// inspectConsole can vouch only for a console that has its window to itself:
// Windows Terminal does not say which of its tabs shows.
func inspectConsole(ctx context.Context, s *seat) (tabState, error) {
	own := s.ownWindows(ctx)
	if len(own) != 1 || own[0].console == nil {
		return tabState{}, nil
	}
	_, shared := find(s.windows(ctx, s.desktop(ctx, s.env)), func(w window) bool {
		return w.id == own[0].id && w.console != nil && w.pid != own[0].pid
	})
	return tabState{current: !shared}, nil
}
