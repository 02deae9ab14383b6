package app

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"beckon/internal/alert"
	"beckon/internal/config"
	"beckon/internal/paths"
	"beckon/internal/state"
	"beckon/notify"
)

// loadSettings runs once, before the loop does.
func (d *desk) loadSettings() {
	stored, err := state.Load(d.store.dir)
	d.choices = stored.Choices
	if errors.Is(err, state.ErrDamaged) {
		d.store.saveChoices(d.choices) // which sets the damaged file aside
		err = fmt.Errorf("%w. It is kept as state.json.damaged", err)
	}
	if err != nil {
		d.complain("state", "Beckon starts without its mutes, toggles and remotes", err)
	}
	d.setConfig(config.Load(paths.Config()))
	err = config.Follow(d.ctx, paths.Config(), func(c config.Config, err error) { d.post(func() { d.setConfig(c, err) }) })
	if err != nil {
		slog.Warn("changes of config.toml will need a restart", "error", err)
	}
	d.setRemotes(stored.Remotes)
	d.setup = readSetup()
	d.invite()
}

func (d *desk) setConfig(c config.Config, err error) {
	const id = "config"
	if d.configBroken = err != nil; err != nil {
		d.complain(id, "Beckon keeps its last good settings", err)
	} else {
		d.config = c
		d.notifier.Withdraw(id)
	}
	d.applySettings()
}

// complain tells of a fault of Beckon's own, wherever the user may be looking.
func (d *desk) complain(id, title string, err error) {
	d.notifier.Show(notify.Banner{ID: id, Title: title, Body: err.Error()})
	go func() {
		slog.Warn(title, "error", err)
		fmt.Fprintf(d.notices, "%s: %v\n", title, err)
	}()
}

func (d *desk) on(toggle state.Toggle) bool { return toggle.On(d.config.Toggles, d.choices.Toggles) }

func (d *desk) applySettings() {
	if !d.on(state.Answers) {
		d.watcher.ReleaseAll()
	}
	d.alerts.SetPolicy(alert.Policy{
		Config: d.config, Sounds: d.on(state.Sounds), Private: d.on(state.HideDetails), AnnounceEnds: d.on(state.AnnounceEnds),
		MutedUntil: d.choices.MutedUntil, MutedProjects: d.choices.MutedProjects,
	}, d.now)
	d.stale = true
}

// chosen puts a change of d.choices into force, and saves it.
func (d *desk) chosen() {
	d.applySettings()
	d.store.saveChoices(d.choices)
}

func (d *desk) mute(span time.Duration) {
	d.choices.MuteFor(span, d.now)
	d.chosen()
}

func (d *desk) flipProject(key string) {
	// A new list, because the old one may be on its way to the disk.
	projects := slices.DeleteFunc(slices.Clone(d.choices.MutedProjects), func(muted string) bool { return muted == key })
	if len(projects) == len(d.choices.MutedProjects) {
		projects = append(projects, key)
	}
	d.choices.MutedProjects = projects
	d.chosen()
}

func (d *desk) flipToggle(name string) {
	for _, toggle := range state.AllToggles {
		if toggle.Name == name {
			toggle.Flip(&d.choices.Toggles)
			d.chosen()
		}
	}
}
