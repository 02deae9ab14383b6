package focus

import (
	"context"
	"encoding/xml"
	"errors"
	"strings"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/introspect"
)

// bus connects to the session's bus. The connection is private, because the
// tray library stops listening when the shared one gets a signal it does not know.
func (sv *survey) bus(ctx context.Context, env environment) (*dbus.Conn, error) {
	env = withOwnDesktop(env)
	address := env["DBUS_SESSION_BUS_ADDRESS"]
	if address == "" && env["XDG_RUNTIME_DIR"] != "" {
		address = "unix:path=" + dbus.EscapeBusAddressValue(env["XDG_RUNTIME_DIR"]+"/bus")
	}
	address, _, _ = strings.Cut(address, ";")
	if !strings.HasPrefix(address, "unix:") {
		return nil, errors.New("there is no session bus on this machine")
	}
	return once(sv, address, func() (*dbus.Conn, error) { return dbus.Connect(address, dbus.WithContext(ctx)) })
}

// service is a program on the bus that is running already.
type service struct {
	bus  *dbus.Conn
	name string
	pid  int
}

func (sv *survey) service(ctx context.Context, env environment, name string) (service, error) {
	bus, err := sv.bus(ctx, env)
	if err != nil {
		return service{}, err
	}
	return once(sv, service{bus: bus, name: name}, func() (service, error) {
		var pid uint32
		err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, name).Store(&pid)
		return service{bus, name, int(pid)}, err
	})
}

// ownService is service for a name that the seat's terminal must own.
func (s *seat) ownService(ctx context.Context, name string) (service, error) {
	found, err := s.service(ctx, s.env, name)
	if err != nil || found.pid != s.mainProcess().PID {
		return service{}, errors.Join(errNoControl, err)
	}
	return found, nil
}

func (v service) call(ctx context.Context, path, method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	return v.bus.Object(v.name, dbus.ObjectPath(path)).CallWithContext(ctx, method, dbus.FlagNoAutoStart, args...)
}

func (v service) describe(ctx context.Context, path string) (node introspect.Node) {
	var text string
	if v.call(ctx, path, "org.freedesktop.DBus.Introspectable.Introspect").Store(&text) == nil {
		_ = xml.Unmarshal([]byte(text), &node) // what cannot be read has nothing to offer
	}
	return node
}

// children lists the paths of the objects under path.
func (v service) children(ctx context.Context, path string) (paths []string) {
	for _, child := range v.describe(ctx, path).Children {
		paths = append(paths, path+"/"+child.Name)
	}
	return paths
}

// offers reports whether the object at path has the interface.
func (v service) offers(ctx context.Context, path, iface string) bool {
	_, ok := find(v.describe(ctx, path).Interfaces, func(i introspect.Interface) bool { return i.Name == iface })
	return ok
}
