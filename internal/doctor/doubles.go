package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// notifier matches the one word of a command that gives it away. The rest is never shown: it may hold a token.
var notifier = regexp.MustCompile(`(?i)[\w.-]{0,30}(notif(y|ier|ication)|ntfy|pushover|toast|dunstify|alerter|peon|moshi|afplay|paplay|soundplayer)[\w.-]{0,30}`)

// Where Claude Code, left to itself, has the terminal raise a banner: TERM or TERM_PROGRAM, and the terminal's name.
var noisyTerminals = map[string]string{
	"xterm-kitty": "kitty", "xterm-ghostty": "Ghostty", "ghostty": "Ghostty", "iTerm.app": "iTerm2",
}

func checkDoubles(_ context.Context, e *exam) (findings []Finding) {
	channel := savedChannel()
	for _, f := range e.claude {
		channel = cmp.Or(f.PreferredNotifChannel, channel)
		if names := f.notifiers(); len(names) > 0 {
			findings = append(findings, finding(Warning, "%s also runs %s, so you may be told twice", f.path, strings.Join(names, ", ")).
				fix("remove that hook or plugin, unless you want both"))
		}
	}
	const fix = `set "preferredNotifChannel": "notifications_disabled" in %s; hooks still run`
	settings := e.agents[0].Settings[0].Path
	switch channel {
	case "notifications_disabled", "terminal_bell":
	case "", "auto":
		if terminal := cmp.Or(noisyTerminals[os.Getenv("TERM_PROGRAM")], noisyTerminals[os.Getenv("TERM")]); terminal != "" {
			findings = append(findings, finding(Warning, "Claude Code raises a banner of its own in %s", terminal).fix(fix, settings))
		}
	default:
		findings = append(findings, finding(Warning, "Claude Code raises a banner of its own through %s", channel).fix(fix, settings))
	}
	return orElse(findings, finding(OK, "no other notifier was seen"))
}

func (f claudeFile) notifiers() []string {
	var names []string
	for _, e := range f.entries() {
		if slices.Contains(alerting, e.Event) && !isOurs(e) {
			names = append(names, notifier.FindString(e.Handler.Command+" "+strings.Join(e.Handler.Args, " ")))
		}
	}
	for plugin, enabled := range f.EnabledPlugins {
		if enabled == true {
			names = append(names, notifier.FindString(plugin))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// savedChannel is the choice that older versions of Claude Code keep outside the settings.
func savedChannel() string {
	var saved struct{ PreferredNotifChannel string }
	home, _ := os.UserHomeDir()
	content, _ := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"))
	_ = json.Unmarshal(content, &saved) // without the file there is no choice
	return saved.PreferredNotifChannel
}
