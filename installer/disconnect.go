package installer

import (
	"errors"
	"fmt"
	"slices"

	"beckon/internal/agent"
	"beckon/internal/hookfile"
)

// disconnectAll goes on after a failure, so that one bad file does not keep hooks in the others.
func (j *job) disconnectAll() error {
	var errs []error
	for _, a := range agent.All() {
		before := len(j.report.Steps)
		// Recorded folders first, in order: two may share a file through a link, and the first has its origin.
		dirs := appendNew(j.record.recordedDirs(a), currentDir(a), inHome(a.Settings.Folder))
		errs = append(errs, each(dirs, func(dir string) error { return j.disconnect(a, dir) }))
		if len(j.report.Steps) > before && a.Settings.AfterUninstall != "" {
			j.note("%s", a.Settings.AfterUninstall)
		}
	}
	return errors.Join(errs...)
}

func (j *job) disconnect(a *agent.Agent, dir string) error {
	c := j.record.connection(a, dir)
	for _, path := range settingsFiles(a, dir) {
		if err := retry(func() error { return j.removeHooks(a, c, path) }); err != nil {
			return err
		}
		if slices.ContainsFunc(entriesIn(a, path), callsAmongOtherThings) {
			j.note("A command of your own in %s calls beckon-hook among other things, so it stays.", path)
		}
	}
	// If the uninstall stops further on, the app must not take these hooks for lost.
	return j.forget(c)
}

func callsAmongOtherThings(e hookfile.Entry) bool { return e.CallsBeckon() && !e.Call.Alone }

func (j *job) removeHooks(a *agent.Agent, c connection, path string) error {
	e, err := readForEdit(path)
	if err != nil {
		if j.record.has(a, c.Dir) {
			return err
		}
		return nil
	}
	if !j.DryRun {
		e.file.Sweep()
	}
	// A broken file that does not mention us is no reason to stay installed.
	if !mentionsHook(e.file.Data) {
		return nil
	}
	rules := a.Settings.RulesFor(path)
	e.result, err = hookfile.Remove(e.file.Data, rules, c.Origin)
	switch {
	case err != nil:
		return fmt.Errorf("%s, %w", path, err)
	case !e.changes():
		return nil
	case rules.Plugin != "", c.Created && !rules.TOML && len(e.result) == 0:
		return j.apply(removed, path+", which held only Beckon's hooks", e, e.file.Delete)
	}
	return j.apply(removed, "Beckon's hooks from "+path, e, func() error { return e.file.Replace(e.result) })
}
