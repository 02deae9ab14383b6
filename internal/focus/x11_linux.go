package focus

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// x11 speaks EWMH, which every window manager in use follows, i3 included.
type x11 struct {
	conn  *xgb.Conn
	root  xproto.Window
	atoms map[string]xproto.Atom
}

var x11Atoms = []string{
	"_NET_CLIENT_LIST", "_NET_ACTIVE_WINDOW", "_NET_CURRENT_DESKTOP", "_NET_WM_DESKTOP", "_NET_WM_PID",
	"_NET_WM_NAME", "WM_NAME", "WM_TRANSIENT_FOR", "_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_NORMAL",
}

func openX11(ctx context.Context, sv *survey, env environment) desktop {
	x, err := once(sv, env["DISPLAY"]+" "+env["XAUTHORITY"], func() (*x11, error) {
		conn, err := dialX11(ctx, env)
		if err != nil {
			return nil, err
		}
		x := &x11{conn, xproto.Setup(conn).DefaultScreen(conn).Root, map[string]xproto.Atom{}}
		for _, name := range x11Atoms {
			reply, err := xproto.InternAtom(conn, false, uint16(len(name)), name).Reply()
			if reply == nil {
				return nil, errors.Join(errX11Silent, err)
			}
			x.atoms[name] = reply.Atom
		}
		return x, nil
	})
	if err != nil {
		return nil
	}
	return x
}

var errX11Silent = errors.New("the X server did not answer")

func (*x11) name() string { return "X11" }

// property starts to read a property. The result waits for it, and is empty
// for a window that lacks it or has just closed.
func (x *x11) property(w xproto.Window, name string) func() []byte {
	const maxWords = 1 << 14
	cookie := xproto.GetProperty(x.conn, false, w, x.atoms[name], xproto.GetPropertyTypeAny, 0, maxWords)
	return func() []byte {
		if reply, _ := cookie.Reply(); reply != nil {
			return reply.Value
		}
		return nil
	}
}

func words(value []byte) (list []uint32) {
	for ; len(value) >= 4; value = value[4:] {
		list = append(list, xgb.Get32(value))
	}
	return list
}

func (x *x11) windows(ctx context.Context) ([]window, error) {
	active := words(x.property(x.root, "_NET_ACTIVE_WINDOW")())
	var windows []window
	for _, id := range words(x.property(x.root, "_NET_CLIENT_LIST")()) {
		xw := xproto.Window(id)
		kind, parent := x.property(xw, "_NET_WM_WINDOW_TYPE"), x.property(xw, "WM_TRANSIENT_FOR")
		pid, title, oldTitle := x.property(xw, "_NET_WM_PID"), x.property(xw, "_NET_WM_NAME"), x.property(xw, "WM_NAME")

		// The first type is the one that counts: Qt gives a dialog "normal" as its second.
		kinds := words(kind())
		if len(parent()) > 0 || len(kinds) > 0 && kinds[0] != uint32(x.atoms["_NET_WM_WINDOW_TYPE_NORMAL"]) {
			continue
		}
		w := window{id: strconv.FormatUint(uint64(id), 10), title: string(title()), active: slices.Index(active, id) == 0}
		w.alias = w.id
		if w.title == "" {
			w.title = string(oldTitle())
		}
		if pids := words(pid()); len(pids) > 0 {
			w.pid = int(pids[0])
		}
		windows = append(windows, w)
	}
	return windows, ctx.Err()
}

func (x *x11) raise(_ context.Context, w window) error {
	id, err := strconv.ParseUint(w.id, 10, 32)
	if err != nil {
		return err
	}
	// Go to the window's workspace first, or some window managers fetch it from there.
	const everyWorkspace = 0xFFFFFFFF
	its, current := words(x.property(xproto.Window(id), "_NET_WM_DESKTOP")()), words(x.property(x.root, "_NET_CURRENT_DESKTOP")())
	if len(its) > 0 && its[0] != everyWorkspace && !slices.Equal(its, current) {
		if err := x.request(x.root, "_NET_CURRENT_DESKTOP", its[0]); err != nil {
			return err
		}
	}
	// A pager acts for the user, so focus stealing prevention lets it through.
	const fromPager = 2
	return x.request(xproto.Window(id), "_NET_ACTIVE_WINDOW", fromPager)
}

func (x *x11) request(w xproto.Window, name string, value uint32) error {
	event := xproto.ClientMessageEvent{
		Format: 32, Window: w, Type: x.atoms[name],
		Data: xproto.ClientMessageDataUnionData32New([]uint32{value, xproto.TimeCurrentTime, 0, 0, 0}),
	}
	const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	return xproto.SendEventChecked(x.conn, false, x.root, toManager, string(event.Bytes())).Check()
}
