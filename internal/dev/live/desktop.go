package live

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"

	"beckon/internal/dev/rig"
)

// A desktop runs one Beckon, which its players share.
type desktop struct {
	*rig.Desktop
	log   *rig.BannerLog
	hooks *hookRecorder

	pressing sync.Mutex

	mu           sync.Mutex
	sounds       []time.Time
	soundsOffset int64
}

// Install registers the Interrupt hook only if it finds a Claude Code that knows it, so both kinds of user are played.
func startDesktop(t testing.TB, programs string, interruptHook bool, env ...string) *desktop {
	d := &desktop{Desktop: rig.StartDesktop(t)}
	d.log = d.BannerLog()
	d.Write(".claude/settings.json", claudeSettings())
	// The rig trusts each project as it starts, but the other session may save its own settings over that.
	d.Write(".claude.json", fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": true}}}`, d.Dir))
	beckon := filepath.Join(programs, "beckon")
	if interruptHook {
		d.writeScript(".local/bin/claude", "exec "+shellescape.QuoteCommand(d.AgentCommand("claude",
			"version"))+` "$@"`)
	}
	d.Run(beckon, "install", "--hooks-only", "--agent", "claude")
	if registered := d.Try("grep", "-l", `"Interrupt"`, ".claude/settings.json") != ""; registered != interruptHook {
		t.Fatalf("the Interrupt hook is registered: %v, want %v", registered, interruptHook)
	}

	// dunst plays no sounds, so Beckon runs a player. This one notes the time.
	player := d.writeScript("bin/pw-play", `date +%s%N >>"$HOME/sounds"`)
	app := d.Command(beckon)
	app.Env = append(app.Env, "PATH="+filepath.Dir(player)+":"+d.Getenv("PATH"))
	app.Env = append(app.Env, env...)
	d.Start(app)
	d.AwaitRow("Quit")
	d.hooks = recordHooks(d.Account, beckon)
	return d
}

// claudeSettings gives the user a hook for each of three events. It runs the project's file of that name, if any.
func claudeSettings() string {
	hooks := map[string]any{}
	for _, event := range ownHookEvents {
		command := fmt.Sprintf(`[ ! -e %[1]s ] || exec sh %[1]s`, event)
		hooks[event] = []any{map[string]any{"hooks": []any{map[string]any{"type": "command", "command": command}}}}
	}
	settings, _ := json.Marshal(map[string]any{
		"hooks":                   hooks,
		"prefersReducedMotion":    true, // an animated spinner would take most of the CPU
		"spinnerTipsEnabled":      false,
		"promptSuggestionEnabled": false,
	})
	return string(settings)
}

var ownHookEvents = []string{"UserPromptSubmit", "PermissionRequest", "Stop"}

func (d *desktop) writeScript(name, script string) string {
	path := d.Write(name, "#!/bin/sh\n"+script+"\n")
	if err := os.Chmod(path, 0o700); err != nil {
		d.T.Fatal(err)
	}
	return path
}

// banners lists a project's banners, from the one at index first of the desktop's log, and returns the log's length.
func (d *desktop) banners(project string, first int) ([]banner, int) {
	sounds := d.heard() // read first, so that each sound's banner is in the log
	shown := d.log.Banners()
	// Earlier banners matter only for whose a sound is, and a few are enough for that.
	context := min(first, 20)
	banners := withSounds(shown[first-context:], sounds)[context:]
	return slices.DeleteFunc(banners, func(b banner) bool { return !isAbout(b.Title, project) }), len(shown)
}

func (d *desktop) heard() []time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, line := range rig.NewLines(filepath.Join(d.Home, "sounds"), &d.soundsOffset) {
		nanoseconds, _ := strconv.ParseInt(strings.TrimSpace(string(line)), 10, 64)
		d.sounds = append(d.sounds, time.Unix(0, nanoseconds))
	}
	return slices.Clone(d.sounds)
}

// rows lists the states of a project's sessions in the tray menu.
func (d *desktop) rows(project string) (states []state) {
	for _, row := range d.Menu() {
		isSubmenu := strings.Contains(row.Label, " sessions")
		isSecondLine := strings.HasPrefix(row.Label, " ")
		if state := stateIn(row.Label); state != "" && isAbout(row.Label, project) && !isSubmenu && !isSecondLine {
			states = append(states, state)
		}
	}
	return states
}

// press presses a button of one banner. The rig's PressButton would take any banner's button with that label.
func (d *desktop) press(b banner, label string) {
	d.pressing.Lock()
	defer d.pressing.Unlock()
	key := b.Actions[slices.Index(b.Actions, label)-1]
	pressed := filepath.Join(d.Home, "pressed")
	_ = os.Remove(pressed)
	// dunst offers each button to its dmenu as "#Label (title) [id,key]".
	dmenu := fmt.Sprintf("#!/bin/sh\ngrep -m1 -F '[%d,%s]'\ntouch %s\n", b.ID, key, pressed)
	if err := os.WriteFile(filepath.Join(d.Dir, "dmenu"), []byte(dmenu), 0o700); err != nil {
		d.T.Error(err)
	}
	d.Try("dunstctl", "context")
	// dunst runs no dmenu if the banner has just gone.
	within(keyPatience, func() bool {
		_, err := os.Stat(pressed)
		return err == nil
	})
}

const pollEvery = 40 * time.Millisecond

// within waits for a condition, and reports whether it came.
func within(patience time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(pollEvery) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
