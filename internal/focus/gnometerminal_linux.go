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
	searchPathInGNOME = "/org/gnome/Terminal/SearchProvider"
	searchInterface   = "org.gnome.Shell.SearchProvider2"
)

// gnomeTab is what GNOME Terminal calls a screen.
type gnomeTab struct {
	service
	id string
}

func findGNOMETab(ctx context.Context, s *seat) (gnomeTab, error) {
	found, err := s.ownService(ctx, cmp.Or(s.env["GNOME_TERMINAL_SERVICE"], "org.gnome.Terminal"))
	return gnomeTab{found, strings.ReplaceAll(path.Base(s.env["GNOME_TERMINAL_SCREEN"]), "_", "-")}, err
}

// searchable reports whether the terminal serves GNOME's search, which can open a tab.
func (t gnomeTab) searchable(ctx context.Context) bool {
	return t.offers(ctx, searchPathInGNOME, searchInterface)
}

// titles has the title of each tab by its id, from the search.
func (t gnomeTab) titles(ctx context.Context, sv *survey) (map[string]string, error) {
	return once(sv, t.service, func() (map[string]string, error) {
		var ids []string
		for _, screen := range t.children(ctx, "/org/gnome/Terminal/screen") {
			ids = append(ids, strings.ReplaceAll(path.Base(screen), "_", "-"))
		}
		var results []map[string]dbus.Variant
		if err := t.call(ctx, searchPathInGNOME, searchInterface+".GetResultMetas", ids).Store(&results); err != nil {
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
	t, err := findGNOMETab(ctx, s)
	if err != nil || len(own) == 0 {
		return tabState{}, errNoControl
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

func presentGNOMETerminal(ctx context.Context, s *seat) error {
	if t, err := findGNOMETab(ctx, s); err != nil || !t.searchable(ctx) || len(s.ownWindows(ctx)) > 0 {
		return errNoControl
	}
	return nil // selecting the tab has presented its window
}

// activate opens the tab as a click on a search result does.
func (t gnomeTab) activate(ctx context.Context, s *seat) error {
	titles, err := t.titles(ctx, s.survey)
	if _, known := titles[t.id]; err != nil || !known {
		return errors.New("GNOME_TERMINAL_SCREEN names no tab")
	}
	if s.ActivationToken != "" {
		// GTK keeps the token of any action for the next window that it presents.
		t.call(ctx, "/org/gnome/Terminal", "org.gtk.Actions.SetState", "none", dbus.MakeVariant(false), platformData(s))
	}
	return t.call(ctx, searchPathInGNOME, searchInterface+".ActivateResult", t.id, []string{}, uint32(0)).Err
}

// leafThrough marks the tab's title, and turns each window's tabs until it shows.
func (t gnomeTab) leafThrough(ctx context.Context, s *seat) error {
	windows := slices.DeleteFunc(t.children(ctx, "/org/gnome/Terminal/window"), func(w string) bool {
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
