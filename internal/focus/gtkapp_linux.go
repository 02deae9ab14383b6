package focus

import (
	"context"
	"errors"
	"strings"

	"github.com/godbus/dbus/v5"
)

var (
	gnomeConsole = gtkTerminal("GNOME Console", "org.gnome.Console", "kgx")
	ptyxis       = gtkTerminal("Ptyxis", "org.gnome.Ptyxis", "ptyxis", "ptyxis-agent")
)

// gtkTerminal presents its last window when it is activated. With one tab in
// all, that is the session's.
func gtkTerminal(name, id string, programs ...string) *terminal {
	t := plainTerminal(name, programs...)
	t.present = func(ctx context.Context, s *seat) error {
		app, err := s.ownService(ctx, id)
		if err != nil || s.tabCount() != 1 {
			return errNoControl
		}
		return s.handToken(ctx, app, "/"+strings.ReplaceAll(id, ".", "/"))
	}
	return t
}

// handToken activates a GTK application with a token, which lets the next window
// that it presents take the keyboard. Without one, GNOME only says that the
// window "is ready". A token is good for one use, so a second call does nothing.
func (s *seat) handToken(ctx context.Context, app service, path string) error {
	if _, onGNOME := s.desktop(ctx, s.env).(gnomeShell); !onGNOME || len(s.ownWindows(ctx)) > 0 {
		return errNoControl
	}
	_, err := once(s.survey, app, func() (token string, err error) {
		if token = s.ActivationToken; token == "" {
			if token, err = launchToken(ctx, withOwnDesktop(s.env)); err != nil {
				return "", errors.Join(errNoControl, err)
			}
		}
		// GTK 3 reads it under the older name.
		data := map[string]dbus.Variant{"activation-token": dbus.MakeVariant(token), "desktop-startup-id": dbus.MakeVariant(token)}
		return token, app.call(ctx, path, "org.freedesktop.Application.Activate", data).Err
	})
	return err
}
