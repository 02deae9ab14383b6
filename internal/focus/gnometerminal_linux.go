package focus

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

var gnomeTerminal = &terminal{
	name:      "GNOME Terminal",
	matches:   named("gnome-terminal-", "gnome-terminal"),
	inspect:   inspectGNOMETerminal,
	selectTab: selectGNOMETerminalTab,
	present:   presentGNOMETerminal,
	tabFix: func(ctx context.Context, s *seat) string {
		if t, err := findGNOMETab(ctx, s); err == nil && (t.searchable(ctx) || s.seesTitles(ctx)) {
			return ""
		}
		return "Run `gsettings set org.gnome.Terminal.Legacy.Settings shell-integration-enabled true`, then close every window of GNOME Terminal."
	},
}

const (
	gnomeTerminalPath = "/org/gnome/Terminal"
	gnomeSearchPath   = gnomeTerminalPath + "/SearchProvider"
	gnomeSearch       = "org.gnome.Shell.SearchProvider2"
)

// gnomeTab is what GNOME Terminal calls a screen.
type gnomeTab struct {
	service
	id string
}

func findGNOMETab(ctx context.Context, s *seat) (gnomeTab, error) {
	found, err := s.ownService(ctx, cmp.Or(s.env["GNOME_TERMINAL_SERVICE"], "org.gnome.Terminal"))
	screen := s.env["GNOME_TERMINAL_SCREEN"]
	if err == nil && !found.offers(ctx, screen, "org.gnome.Terminal.Terminal0") {
		err = errors.New("GNOME_TERMINAL_SCREEN names no tab")
	}
	return gnomeTab{found, gnomeTabID(screen)}, err
}

// gnomeTabID turns a tab's object on the bus into its id in the search.
func gnomeTabID(screen string) string { return strings.ReplaceAll(path.Base(screen), "_", "-") }

// searchable reports whether the terminal serves GNOME's search, which can open a tab.
func (t gnomeTab) searchable(ctx context.Context) bool {
	return t.offers(ctx, gnomeSearchPath, gnomeSearch)
}

// titles has the title of each tab by its id, from the search.
func (t gnomeTab) titles(ctx context.Context, sv *survey) (map[string]string, error) {
	return once(sv, t.service, func() (map[string]string, error) {
		var ids []string
		for _, screen := range t.children(ctx, gnomeTerminalPath+"/screen") {
			ids = append(ids, gnomeTabID(screen))
		}
		var results []map[string]dbus.Variant
		if err := t.call(ctx, gnomeSearchPath, gnomeSearch+".GetResultMetas", ids).Store(&results); err != nil {
			return nil, errors.Join(errNoControl, err)
		}
		titles := map[string]string{}
		for _, result := range results {
			id, _ := result["id"].Value().(string)
			titles[id], _ = result["name"].Value().(string)
		}
		return titles, nil
	})
}

// inspectGNOMETerminal knows a tab to be current when its window shows a title
// that no other tab has.
func inspectGNOMETerminal(ctx context.Context, s *seat) (tabState, error) {
	own := s.ownWindows(ctx)
	if len(own) == 0 {
		return tabState{}, errNoControl
	}
	t, err := findGNOMETab(ctx, s)
	if err != nil {
		return tabState{}, err
	}
	titles, _ := t.titles(ctx, s.survey)
	title := titles[t.id]
	for id, other := range titles {
		if id != t.id && (other == title || other == "") {
			return tabState{}, errNoControl
		}
	}
	w, ok := find(own, func(w window) bool { return title != "" && w.title == title })
	if !ok {
		return tabState{}, errNoControl
	}
	return tabState{current: true, latest: w.active, window: w.alias}, nil
}

func selectGNOMETerminalTab(ctx context.Context, s *seat) error {
	t, err := findGNOMETab(ctx, s)
	switch {
	case err != nil:
		return err
	case t.searchable(ctx):
		return t.activate(ctx, s)
	case s.seesTitles(ctx):
		return t.leafThrough(ctx, s)
	}
	return errNoControl
}

// presentGNOMETerminal reports on what selecting the tab has done already.
func presentGNOMETerminal(ctx context.Context, s *seat) error {
	t, err := findGNOMETab(ctx, s)
	if err != nil || !t.searchable(ctx) {
		return errNoControl
	}
	return s.handToken(ctx, t.service, gnomeTerminalPath)
}

// activate opens the tab and presents its window, as a click on a search result does.
func (t gnomeTab) activate(ctx context.Context, s *seat) error {
	_ = s.handToken(ctx, t.service, gnomeTerminalPath) // the tab is worth selecting without it
	return t.call(ctx, gnomeSearchPath, gnomeSearch+".ActivateResult", t.id, []string{}, uint32(0)).Err
}

// leafThrough marks the tab's title, and turns each window's tabs until it shows.
func (t gnomeTab) leafThrough(ctx context.Context, s *seat) error {
	windows := slices.DeleteFunc(t.children(ctx, gnomeTerminalPath+"/window"), func(w string) bool {
		_, several := t.currentIndex(ctx, w)
		return !several
	})
	if len(windows) == 0 {
		return nil
	}
	tty, err := retitleTTY(ctx, s)
	if err != nil {
		return err
	}
	defer tty.restore("")
	mark := newMark()
	shows := func() bool {
		return await(ctx, titleLimit/8, func() bool {
			tty.set(mark)
			return s.titleShows(ctx, mark)
		})
	}
	if shows() {
		return nil
	}
	for _, w := range windows {
		was, _ := t.currentIndex(ctx, w)
		for i := int32(0); t.turnTo(ctx, w, i); i++ {
			if shows() {
				return nil
			}
		}
		t.turnTo(ctx, w, was)
	}
	return errors.New("no tab showed the title that it was given")
}

func (t gnomeTab) currentIndex(ctx context.Context, window string) (index int32, several bool) {
	var action struct {
		Enabled   bool
		Parameter dbus.Signature
		State     []dbus.Variant
	}
	if t.call(ctx, window, "org.gtk.Actions.Describe", "active-tab").Store(&action) != nil || len(action.State) != 1 {
		return 0, false
	}
	index, _ = action.State[0].Value().(int32)
	return index, action.Enabled
}

// turnTo reports false when the window has no such tab.
func (t gnomeTab) turnTo(ctx context.Context, window string, index int32) bool {
	t.call(ctx, window, "org.gtk.Actions.Activate", "active-tab", []dbus.Variant{dbus.MakeVariant(index)}, map[string]dbus.Variant{})
	now, ok := t.currentIndex(ctx, window)
	return ok && now == index
}
