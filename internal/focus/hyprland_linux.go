package focus

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
)

// hyprland speaks to the socket that hyprctl uses.
type hyprland struct{ socket string }

func openHyprland(ctx context.Context, sv *survey, env environment) desktop {
	instance := env["HYPRLAND_INSTANCE_SIGNATURE"]
	if !filepath.IsLocal(instance) {
		return nil
	}
	for _, dir := range []string{env["XDG_RUNTIME_DIR"], "/tmp"} { // /tmp before 0.40
		if d := sv.ifAnswering(ctx, hyprland{filepath.Join(dir, "hypr", instance, ".socket.sock")}); d != nil {
			return d
		}
	}
	return nil
}

func (hyprland) name() string { return "Hyprland" }

type hyprlandClient struct {
	Address, Title string
	PID            int
	Mapped         bool
}

func (d hyprland) query(ctx context.Context, what string, reply any) error {
	body, err := exchange(ctx, d.socket, []byte("j/"+what), io.ReadAll)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, reply)
}

func (d hyprland) windows(ctx context.Context) (windows []window, err error) {
	var clients []hyprlandClient
	var active hyprlandClient
	if err = d.query(ctx, "clients", &clients); err == nil {
		err = d.query(ctx, "activewindow", &active)
	}
	for _, c := range clients {
		// The address goes into a line of Lua, so it must be a number.
		if _, bad := strconv.ParseUint(c.Address, 0, 64); c.Mapped && bad == nil {
			windows = append(windows, window{id: c.Address, pid: c.PID, title: c.Title, active: c.Address == active.Address})
		}
	}
	return windows, err
}

// raise tries both syntaxes, because the user's kind of config file decides
// which one works: the older hyprlang, or Lua.
func (d hyprland) raise(ctx context.Context, w window) (err error) {
	for _, syntax := range []string{"focuswindow address:%s", `hl.dsp.focus({ window = "address:%s" })`} {
		var reply []byte
		if reply, err = exchange(ctx, d.socket, fmt.Appendf(nil, "/dispatch "+syntax, w.id), io.ReadAll); err != nil {
			return err
		}
		if strings.TrimSpace(string(reply)) == "ok" {
			return nil
		}
		err = fmt.Errorf("the dispatcher answered %.200q", reply)
	}
	return err
}
