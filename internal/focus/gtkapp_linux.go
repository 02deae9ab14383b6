package focus

import (
	"context"
	"strings"

	"github.com/godbus/dbus/v5"
)

var (
	gnomeConsole = gtkTerminal("GNOME Console", "org.gnome.Console", "kgx")
	ptyxis       = gtkTerminal("Ptyxis", "org.gnome.Ptyxis", "ptyxis", "ptyxis-agent")
)

// gtkTerminal presents its last window when it is activated with a banner's
// token. With one tab in all, that is the session's.
func gtkTerminal(name, id string, programs ...string) *terminal {
	t := plainTerminal(name, programs...)
	t.present = func(ctx context.Context, s *seat) error {
		if s.ActivationToken == "" || s.tabCount() != 1 {
			return errNoControl
		}
		app, err := s.ownService(ctx, id)
		if err != nil {
			return err
		}
		return app.call(ctx, "/"+strings.ReplaceAll(id, ".", "/"), "org.freedesktop.Application.Activate", platformData(s)).Err
	}
	return t
}

// platformData carries the token under its present name and its older one.
func platformData(s *seat) map[string]dbus.Variant {
	token := dbus.MakeVariant(s.ActivationToken)
	return map[string]dbus.Variant{"activation-token": token, "desktop-startup-id": token}
}
