package focus

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/adrg/xdg"
	"github.com/godbus/dbus/v5"
)

// kwin is KDE Plasma on Wayland, which shows its windows only to its own scripts.
type kwin struct{ service }

//go:embed kwin.js
var kwinScript string

func openKWin(ctx context.Context, sv *survey, env environment) desktop {
	if found, ok := sv.compositor(ctx, env, "org.kde.KWin"); ok {
		return kwin{found}
	}
	return nil
}

// compositor finds a Wayland desktop by its name on the bus. On X11 the same
// program follows EWMH, which is simpler.
func (sv *survey) compositor(ctx context.Context, env environment, name string) (service, bool) {
	if env["WAYLAND_DISPLAY"] == "" {
		return service{}, false
	}
	found, err := sv.service(ctx, env, name)
	return found, err == nil
}

func (kwin) name() string { return "KDE Plasma" }

func (d kwin) windows(ctx context.Context) (windows []window, err error) {
	report, err := d.runScript(ctx, "")
	if err != nil {
		return nil, err
	}
	var listed []struct {
		ID, Title string
		PID       int
		X11       int64
		Active    bool
	}
	err = json.Unmarshal([]byte(report), &listed)
	for _, w := range listed {
		windows = append(windows, window{id: w.ID, alias: aliasOf(w.X11), pid: w.PID, title: w.Title, active: w.Active})
	}
	return windows, err
}

func (d kwin) raise(ctx context.Context, w window) error {
	_, err := d.runScript(ctx, w.id)
	return err
}

// runScript has KWin run kwin.js once, and returns what that reports back.
func (d kwin) runScript(ctx context.Context, raise string) (string, error) {
	name := "beckon" + rand.Text()
	reports, path := make(chan string, 1), dbus.ObjectPath("/"+name)
	receive := func(report string) *dbus.Error {
		select {
		case reports <- report:
		default:
		}
		return nil
	}
	if err := d.bus.ExportMethodTable(map[string]any{"Report": receive}, path, "beckon.Focus"); err != nil {
		return "", err
	}
	request, _ := json.Marshal(map[string]any{"service": d.bus.Names()[0], "path": path, "raise": raise})
	file, err := xdg.RuntimeFile(name + ".js")
	if err == nil {
		err = os.WriteFile(file, fmt.Appendf(nil, "const request = %s;\n%s", request, kwinScript), 0o600)
	}
	if err != nil {
		return "", err
	}
	defer os.Remove(file)

	var id int32
	if err := d.call(ctx, "/Scripting", "org.kde.kwin.Scripting.loadScript", file, name).Store(&id); err != nil {
		return "", err
	}
	defer d.call(ctx, "/Scripting", "org.kde.kwin.Scripting.unloadScript", name)
	if d.call(ctx, fmt.Sprintf("/Scripting/Script%d", id), "org.kde.kwin.Script.run").Err != nil {
		d.call(ctx, fmt.Sprintf("/%d", id), "org.kde.kwin.Script.run") // Plasma 5
	}
	for {
		select {
		case report := <-reports:
			return report, nil
		case <-time.After(200 * time.Millisecond):
			// KWin can give a script the number of an older one, whose object
			// then stands in the way. This slower call starts all that wait.
			d.call(ctx, "/Scripting", "org.kde.kwin.Scripting.start")
		case <-ctx.Done():
			return "", fmt.Errorf("KWin did not run the script: %w", ctx.Err())
		}
	}
}
