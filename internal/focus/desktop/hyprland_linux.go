package desktop

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"beckon/internal/focus/query"
)

var hyprlandKind = Kind{Env: []string{"HYPRLAND_INSTANCE_SIGNATURE", "XDG_RUNTIME_DIR"}, Open: openHyprland}

// hyprland speaks to the socket that hyprctl uses.
type hyprland struct {
	cache  *query.Cache
	socket string
}

func openHyprland(ctx context.Context, cache *query.Cache, env query.Env) Desktop {
	instance := env["HYPRLAND_INSTANCE_SIGNATURE"]
	if !filepath.IsLocal(instance) {
		return nil
	}
	for _, dir := range []string{env["XDG_RUNTIME_DIR"], "/tmp"} { // /tmp before 0.40
		socket := filepath.Join(dir, "hypr", instance, ".socket.sock")
		if d := ifAnswering(ctx, cache, hyprland{cache, socket}); d != nil {
			return d
		}
	}
	return nil
}

func (hyprland) Name() string { return "Hyprland" }

func (d hyprland) send(ctx context.Context, request string) ([]byte, error) {
	return d.cache.Exchange(ctx, query.Peer{Name: d.Name(), Address: d.socket}, []byte(request), io.ReadAll)
}

func (d hyprland) get(ctx context.Context, what string, reply any) error {
	body, err := d.send(ctx, "j/"+what)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, reply)
}

type hyprlandClient struct {
	Address, Title string
	PID            int
	Mapped         bool
}

func (d hyprland) Windows(ctx context.Context) ([]Window, error) {
	var clients []hyprlandClient
	if err := d.get(ctx, "clients", &clients); err != nil {
		return nil, err
	}
	var active hyprlandClient
	if err := d.get(ctx, "activewindow", &active); err != nil {
		return nil, err
	}
	var windows []Window
	for _, c := range clients {
		// The address goes into a line of Lua, so it must be a number.
		if _, err := strconv.ParseUint(c.Address, 0, 64); err != nil || !c.Mapped {
			continue
		}
		w := Window{ID: c.Address, PID: c.PID, Title: c.Title, Active: c.Address == active.Address}
		windows = append(windows, w)
	}
	return windows, nil
}

// Follow reads the socket beside hyprctl's, which sends a line for each event.
func (d hyprland) Follow(ctx context.Context, changed func()) error {
	conn, err := query.Dial(ctx, filepath.Join(filepath.Dir(d.socket), ".socket2.sock"))
	if err != nil {
		return err
	}
	changed()
	previous := ""
	events := bufio.NewScanner(conn)
	for events.Scan() {
		// The event also comes, with the same address, at each new title of the active window.
		if line := events.Text(); strings.HasPrefix(line, "activewindowv2>>") && line != previous {
			previous = line
			changed()
		}
	}
	return cmp.Or(events.Err(), io.EOF)
}

// Raise tries both syntaxes, because the user's kind of config file decides which one works: hyprlang or Lua.
func (d hyprland) Raise(ctx context.Context, w Window) error {
	var refusal error
	for _, syntax := range []string{"focuswindow address:%s", `hl.dsp.focus({ window = "address:%s" })`} {
		reply, err := d.send(ctx, "/dispatch "+fmt.Sprintf(syntax, w.ID))
		if err != nil {
			return err
		}
		if strings.TrimSpace(string(reply)) == "ok" {
			return nil
		}
		refusal = fmt.Errorf("the dispatcher answered %.200q", reply)
	}
	return refusal
}
