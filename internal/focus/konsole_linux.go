package focus

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
)

var konsole = &terminal{
	name:      "Konsole",
	matches:   named("konsole"),
	inspect:   inspectKonsole,
	selectTab: selectKonsoleTab,
	tabLast:   true,
	retitle:   retitleKonsole,
}

// konsoleTab is what Konsole calls a session.
type konsoleTab struct {
	service
	id           int32
	path, window string // objects on the bus
}

func findKonsoleTab(ctx context.Context, s *seat) (konsoleTab, error) {
	found, err := s.ownService(ctx, s.env["KONSOLE_DBUS_SERVICE"])
	if err != nil {
		return konsoleTab{}, err
	}
	number := path.Base(s.env["KONSOLE_DBUS_SESSION"])
	tab := konsoleTab{service: found, path: "/Sessions/" + number}
	id, err := strconv.ParseInt(number, 10, 32)
	var pid int32
	if err != nil || tab.call(ctx, tab.path, "org.kde.konsole.Session.processId").Store(&pid) != nil || int(pid) != s.tab.PID {
		return tab, errors.New("KONSOLE_DBUS_SESSION names another tab")
	}
	tab.id = int32(id)
	for _, tab.window = range tab.children(ctx, "/Windows") {
		var tabs []string
		if tab.call(ctx, tab.window, "org.kde.konsole.Window.sessionList").Store(&tabs) == nil && slices.Contains(tabs, number) {
			return tab, nil
		}
	}
	return tab, fmt.Errorf("no window lists tab %d", id)
}

// shown is the tab that this one's window shows, or 0.
func (t konsoleTab) shown(ctx context.Context) (id int32) {
	_ = t.call(ctx, t.window, "org.kde.konsole.Window.currentSession").Store(&id)
	return id
}

func inspectKonsole(ctx context.Context, s *seat) (tabState, error) {
	tab, err := findKonsoleTab(ctx, s)
	return tabState{current: err == nil && tab.shown(ctx) == tab.id}, err
}

func selectKonsoleTab(ctx context.Context, s *seat) error {
	tab, err := findKonsoleTab(ctx, s)
	if err == nil {
		err = tab.call(ctx, tab.window, "org.kde.konsole.Window.setCurrentSession", tab.id).Err
	}
	if err == nil && !await(ctx, settleLimit, func() bool { return tab.shown(ctx) == tab.id }) {
		return errors.New("the window shows another tab")
	}
	return err
}

// konsoleTitler goes through the bus, because Konsole builds its windows'
// titles from a format that by default leaves out the tty's title.
type konsoleTitler struct {
	call    func(method string, args ...any)
	title   string
	formats [2]string // for a local program, and for ssh
}

const konsoleShownTitle = int32(1)

func retitleKonsole(ctx context.Context, s *seat) (titler, error) {
	const session = "org.kde.konsole.Session."
	tab, err := findKonsoleTab(ctx, s)
	if err != nil {
		return nil, err
	}
	tab.path = fmt.Sprintf("/Sessions/%d", tab.shown(ctx)) // the one that gives the window its title
	t := konsoleTitler{call: func(method string, args ...any) { tab.call(ctx, tab.path, session+method, args...) }}
	err = tab.call(ctx, tab.path, session+"title", konsoleShownTitle).Store(&t.title)
	for i := range t.formats {
		err = errors.Join(err, tab.call(ctx, tab.path, session+"tabTitleFormat", int32(i)).Store(&t.formats[i]))
	}
	return t, err
}

func (t konsoleTitler) set(title string) { t.call("setTitle", konsoleShownTitle, title) }

// restore also puts back the formats, which setting a title overwrites.
func (t konsoleTitler) restore(string) {
	t.set(t.title)
	for i, format := range t.formats {
		t.call("setTabTitleFormat", int32(i), format)
	}
}
