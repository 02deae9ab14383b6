// Package installer connects Beckon to a user's account, and disconnects it:
// the programs' stable copies, the hooks in each agent's settings, the app's
// registration with the system and its start at login.
//
// It records what it makes, and removes only that and files of its own name. In an agent's settings it
// touches only Beckon's own handlers, and it never writes Beckon's config.toml.
package installer

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// Options shape an Install or an Uninstall.
type Options struct {
	Agent     string // which agent Install connects; "" means "claude"
	Extension string // if set, Install adds the extension with this name, and does nothing else
	HooksOnly bool   // Install neither sets start at login nor starts the app
	DryRun    bool   // change nothing, and report what would change
	FromApp   bool   // the running app is the caller, so do not start, quit or replace it
	Restore   bool   // Install connects the folders that have lost their hooks, and not the folder in use
}

// Report tells the user what happened. It is filled as far as the work got, also beside an error.
type Report struct {
	Steps []string // what changed; empty if everything was already so
	Notes []string // warnings, and what the user must still do
	Diff  string   // in a dry run, the change to the agents' settings
}

// Install connects one agent and sets Beckon up. A second call changes nothing.
// If the agent is too old or its settings are invalid, the first changes nothing either.
func Install(ctx context.Context, options Options) (Report, error) {
	j := &job{Options: options}
	err := j.install(ctx)
	return j.report, err
}

// InstallEach is an Install for each of the named agents, or for the default one if there is none, with one report.
// It checks every name before it changes anything, and stops at the first Install that fails.
func InstallEach(ctx context.Context, options Options, names []string) (Report, error) {
	if len(names) == 0 {
		return Install(ctx, options)
	}
	var all Report
	for _, name := range names {
		if _, err := agentNamed(name); err != nil {
			return all, err
		}
	}
	for _, name := range appendNew(nil, names...) {
		options.Agent = name
		report, err := Install(ctx, options)
		all.Steps = appendNew(all.Steps, report.Steps...) // each dry run plans the shared steps again
		all.Notes = appendNew(all.Notes, report.Notes...)
		all.Diff += report.Diff
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

// Uninstall undoes every Install, for all agents and all their folders, and
// removes Beckon's state and log. With FromApp, the app must quit afterwards.
func Uninstall(ctx context.Context, options Options) (Report, error) {
	j := &job{Options: options}
	err := j.locked(ctx, func() error { return j.uninstall(ctx) })
	return j.report, err
}

// StartsAtLogin reports whether the app starts when the user logs in. It runs no program.
func StartsAtLogin() bool { return loginEnabled() }

// SetStartAtLogin turns the start at login on or off. A later Install respects the choice.
func SetStartAtLogin(on bool) error {
	ctx := context.Background()
	j := &job{}
	return j.locked(ctx, func() error {
		j.record.NoLogin = !on
		if !on {
			return errors.Join(j.saveRecord(), j.disableLogin())
		}
		p, err := locatePrograms()
		if err != nil {
			return err
		}
		if _, err := os.Stat(p.app); err != nil {
			if err := j.copyPrograms(ctx, p); err != nil {
				return err
			}
		}
		return errors.Join(j.enableLogin(ctx, p), j.saveRecord())
	})
}

// A job is one Install or Uninstall under way.
type job struct {
	Options
	record record
	report Report
}

func (j *job) install(ctx context.Context) error {
	if j.Extension != "" {
		return j.addExtension(ctx)
	}
	a, err := agentNamed(j.Agent)
	if err != nil {
		return err
	}
	p, err := locatePrograms()
	if err != nil {
		return err
	}
	j.warnOfSudo()
	version, err := j.checkVersion(ctx, a)
	if err != nil {
		return err
	}
	dirs := []string{currentDir(a)}
	if j.Restore {
		r, _ := loadRecord() // without a record, nothing is lost
		dirs = r.lostDirs(a)
	}
	setup := hookSetup{agent: a, programs: p, version: version}
	for _, dir := range dirs {
		if _, err := setup.plan(&connection{Dir: dir}); err != nil {
			return fmt.Errorf("%w (nothing was changed)", err)
		}
	}
	return j.locked(ctx, func() error {
		if err := j.copyPrograms(ctx, p); err != nil {
			return err
		}
		upgraded := len(j.report.Steps) > 0
		if err := each(dirs, func(dir string) error { return j.connect(setup, dir) }); err != nil {
			return err
		}
		if err := j.register(ctx, p); err != nil {
			return err
		}
		if err := j.offerWSL(ctx); err != nil {
			return err
		}
		j.renewAndOfferExtensions(ctx)
		if j.HooksOnly {
			j.noteOldApp(ctx)
			return nil
		}
		if !j.record.NoLogin {
			if err := j.enableLogin(ctx, p); err != nil {
				return fmt.Errorf("the hooks are in place, but start at login is not: %w", err)
			}
		}
		return j.startApp(ctx, p, upgraded)
	})
}

func (j *job) uninstall(ctx context.Context) error {
	j.warnOfSudo()
	// A hook that names a missing program by its full path shows an error at every event, so the programs go last.
	if err := j.disconnectAll(); err != nil {
		return fmt.Errorf("%w; Beckon stays installed until you fix that and uninstall again", err)
	}
	if err := j.disconnectWSL(ctx); err != nil {
		return err
	}
	if err := j.disableLogin(); err != nil {
		return err
	}
	if err := j.quitApp(ctx); err != nil {
		return err
	}
	j.removeExtensions(ctx)
	if err := j.unregister(ctx); err != nil {
		return err
	}
	return j.removeFiles()
}

func (j *job) warnOfSudo() {
	if user := os.Getenv("SUDO_USER"); user != "" && user != "root" && os.Geteuid() == 0 {
		j.note("This ran as root through sudo, but Beckon is set up per user. "+
			"To set it up for %s, run the command without sudo.", user)
	}
}

// A verb starts a step, in its two forms.
type verb struct{ done, planned string }

var (
	added      = verb{"Added", "Would add"}
	copied     = verb{"Copied", "Would copy"}
	registered = verb{"Registered", "Would register"}
	removed    = verb{"Removed", "Would remove"}
	started    = verb{"Started", "Would start"}
	stopped    = verb{"Stopped", "Would stop"}
	turned     = verb{"Turned", "Would turn"}
	updated    = verb{"Updated", "Would update"}
)

// step makes one change and reports it. Every change goes through here, which is what keeps a dry run dry.
func (j *job) step(v verb, what string, change func() error) error {
	if j.DryRun {
		j.report.Steps = append(j.report.Steps, v.planned+" "+what)
		return nil
	}
	if err := change(); err != nil {
		return err
	}
	j.report.Steps = append(j.report.Steps, v.done+" "+what)
	return nil
}

func (j *job) note(format string, args ...any) {
	j.report.Notes = append(j.report.Notes, fmt.Sprintf(format, args...))
}
