package desktop

import (
	"context"
	"slices"

	"beckon/internal/focus/query"
	"beckon/internal/sys/proc"
)

var gnomeKind = Kind{Env: []string{"WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"}, Open: openGNOME}

const gnomeName = "GNOME on Wayland"

// gnomeShell is GNOME on Wayland without Beckon's extension. It lists only the windows of X11 programs.
// Any other window must raise itself, or be raised through the extension "Activate Window By Title".
type gnomeShell struct {
	query.Service
	xwayland Desktop // nil when it does not run
}

const (
	byTitlePath      = "/de/lucaswerkmeister/ActivateWindowByTitle"
	byTitleInterface = "de.lucaswerkmeister.ActivateWindowByTitle"
)

func openGNOME(ctx context.Context, cache *query.Cache, env query.Env) Desktop {
	service, ok := findCompositor(ctx, cache, env, query.Peer{Name: "GNOME Shell", Address: "org.gnome.Shell"})
	if !ok {
		return nil
	}
	if d := ifAnswering(ctx, cache, extendedGNOME{service}); d != nil {
		return d
	}
	d := gnomeShell{Service: service}
	// Connecting would start Xwayland, which GNOME runs only on demand.
	if slices.ContainsFunc(cache.Processes(), func(p proc.Info) bool { return p.Program() == "xwayland" }) {
		d.xwayland = openX11(ctx, cache, env)
	}
	return d
}

// IsGNOME reports whether d is GNOME on Wayland without Beckon's extension.
func IsGNOME(d Desktop) bool {
	_, is := d.(gnomeShell)
	return is
}

func (gnomeShell) Name() string { return gnomeName }

func (d gnomeShell) Windows(ctx context.Context) ([]Window, error) {
	if d.xwayland == nil {
		return nil, nil
	}
	return d.xwayland.Windows(ctx)
}

func (d gnomeShell) Raise(ctx context.Context, w Window) error { return d.xwayland.Raise(ctx, w) }

func (d gnomeShell) RaiseTitled(ctx context.Context, part string) (found bool, err error) {
	err = d.Call(ctx, byTitlePath, byTitleInterface+".activateBySubstring", part).Store(&found)
	return found, err
}

func (d gnomeShell) TitleFix(ctx context.Context) string {
	if d.Offers(ctx, byTitlePath, byTitleInterface) {
		return ""
	}
	return "To reach any terminal, run `beckon install --extension gnome`, and then log in again."
}
