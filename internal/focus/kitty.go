//go:build unix

package focus

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

var kitty = &terminal{
	name:      "kitty",
	matches:   named("kitty"),
	inspect:   inspectKitty,
	selectTab: selectKittyTab,
	present:   presentKitty,
	tabFix: func(ctx context.Context, s *seat) string {
		if _, err := inspectKitty(ctx, s); err == nil {
			return ""
		}
		return "Add `allow_remote_control socket-only` and `listen_on unix:${XDG_RUNTIME_DIR}/kitty` " +
			"(on macOS, `unix:${TMPDIR}/kitty`) to kitty.conf, and restart kitty."
	},
}

// kittyNode is an entry of "ls" at any level: a desktop window, a tab, or a
// split, which kitty calls a window.
type kittyNode struct {
	ID       int         `json:"id"`
	PID      int         `json:"pid"`
	Platform int64       `json:"platform_window_id"`
	Focused  bool        `json:"is_focused"`
	Tabs     []kittyNode `json:"tabs"`
	Splits   []kittyNode `json:"windows"`
}

// kittyCall speaks the remote control protocol, which is much quicker than
// starting "kitty @" and needs no program.
func kittyCall(ctx context.Context, s *seat, name string, payload map[string]string) (string, error) {
	const start, end = "\x1bP@kitty-cmd", "\x1b\\"
	socket, ok := strings.CutPrefix(s.env["KITTY_LISTEN_ON"], "unix:")
	if !ok {
		return "", errNoControl
	}
	// kitty refuses a version that is newer than its own.
	request, _ := json.Marshal(map[string]any{"cmd": name, "version": []int{0, 14, 2}, "payload": payload})
	raw, err := exchange(ctx, socket, []byte(start+string(request)+end), func(r io.Reader) ([]byte, error) {
		in := bufio.NewReader(r)
		if _, err := in.Discard(len(start)); err != nil {
			return nil, err
		}
		return in.ReadBytes(end[0])
	})
	if err != nil {
		return "", fmt.Errorf("%w: %w", errNoControl, err)
	}
	var reply struct {
		OK          bool
		Data, Error string
	}
	if err := json.Unmarshal(bytes.TrimSuffix(raw, []byte(end[:1])), &reply); err != nil {
		return "", err
	}
	if !reply.OK {
		return "", fmt.Errorf("%w: %q", errNoControl, reply.Error)
	}
	return reply.Data, nil
}

func listKitty(ctx context.Context, s *seat) (windows []kittyNode, err error) {
	data, err := kittyCall(ctx, s, "ls", map[string]string{})
	if err == nil {
		err = json.Unmarshal([]byte(data), &windows)
	}
	return windows, err
}

// kittySplit finds the split by its process, which no leaked variable can fake.
func kittySplit(windows []kittyNode, pid int) (id int, state tabState, err error) {
	for _, w := range windows {
		for _, tab := range w.Tabs {
			if split, ok := find(tab.Splits, func(n kittyNode) bool { return n.PID == pid }); ok {
				state.focused = w.Focused && tab.Focused && split.Focused
				state.window = aliasOf(w.Platform)
				return split.ID, state, nil
			}
		}
	}
	return 0, state, fmt.Errorf("%w: the socket is another kitty's", errNoControl)
}

func inspectKitty(ctx context.Context, s *seat) (tabState, error) {
	windows, err := once(s.survey, s.env["KITTY_LISTEN_ON"], func() ([]kittyNode, error) { return listKitty(ctx, s) })
	if err != nil {
		return tabState{}, err
	}
	_, state, err := kittySplit(windows, s.tab.PID)
	return state, err
}

func selectKittyTab(ctx context.Context, s *seat) error {
	windows, err := listKitty(ctx, s)
	if err != nil {
		return err
	}
	id, _, err := kittySplit(windows, s.tab.PID)
	if err == nil {
		_, err = kittyCall(ctx, s, "focus-window", map[string]string{"match": "id:" + strconv.Itoa(id)})
	}
	return err
}

// presentKitty sees whether selecting the tab was enough: kitty asks for the
// keyboard then, and a desktop may agree.
func presentKitty(ctx context.Context, s *seat) error {
	if _, err := inspectKitty(ctx, s); err != nil {
		return err
	}
	if !await(ctx, settleLimit, func() bool {
		windows, _ := listKitty(ctx, s)
		_, state, _ := kittySplit(windows, s.tab.PID)
		return state.focused
	}) {
		return errors.New("the desktop did not give it the keyboard")
	}
	return nil
}
