package installer

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"beckon/internal/agent"
	"beckon/internal/hookfile"
)

// A hookSetup is one agent's hooks, as this machine wants them.
type hookSetup struct {
	agent    *agent.Agent
	programs programs
	version  string // the agent's; "" if unknown
}

// hooks leaves a shared file without the events that only newer versions know: the other machine's may be older.
func (s hookSetup) hooks(c connection) hookfile.Plan {
	if c.Shared {
		return hookPlan(s.agent, s.programs, "")
	}
	return hookPlan(s.agent, s.programs, s.version)
}

// plan works out how to add the hooks to c's folder, and notes in c how to undo that.
func (s hookSetup) plan(c *connection) (edit, error) {
	e, err := s.planFile(fileForHooks(s.agent, c.Dir), c)
	if errors.Is(err, hookfile.ErrInline) && !mentionsHook(e.file.Data) {
		return s.planFile(settingsFiles(s.agent, c.Dir)[0], c)
	}
	return e, err
}

func (s hookSetup) planFile(path string, c *connection) (edit, error) {
	e, err := readForEdit(path)
	if err != nil {
		return e, err
	}
	rules := s.agent.Settings.RulesFor(path)
	c.Origin.Empty = maps.Clone(c.Origin.Empty)
	e.result, err = hookfile.Add(e.file.Data, rules, s.hooks(*c), &c.Origin)
	if err != nil {
		return e, fmt.Errorf("%s, %w", path, err)
	}
	if !rules.TOML && rules.Plugin == "" {
		stillOnlyOurs := c.Created && c.Origin.Blank && len(e.file.Data) > 0
		c.Created = !e.file.Exists || stillOnlyOurs
	}
	return e, nil
}

// fileForHooks chooses among an agent's settings files. Codex warns at each start if two of them hold hooks,
// so Beckon's go to the one that has the user's. If that does not decide, they stay where they are.
func fileForHooks(a *agent.Agent, dir string) string {
	files := settingsFiles(a, dir)
	withUsers := slices.DeleteFunc(slices.Clone(files), func(path string) bool { return !hasUsersHooks(a, path) })
	if len(withUsers) == 1 {
		return withUsers[0]
	}
	return fileWithHooks(a, dir)
}

func hasUsersHooks(a *agent.Agent, path string) bool {
	return slices.ContainsFunc(entriesIn(a, path), func(e hookfile.Entry) bool { return !e.Call.Alone })
}

// entriesIn is empty for a file that the agent cannot load.
func entriesIn(a *agent.Agent, path string) []hookfile.Entry {
	doc, err := hookfile.Load(path, a.Settings.RulesFor(path))
	if err != nil {
		return nil
	}
	return doc.Entries()
}

// connect puts the hooks in one folder of the agent's.
func (j *job) connect(s hookSetup, dir string) error {
	a := s.agent
	isFirst := !j.record.has(a, dir)
	hadHooks := slices.ContainsFunc(entriesIn(a, fileWithHooks(a, dir)), hookfile.Entry.CallsBeckon)
	var (
		c connection
		e edit
	)
	err := retry(func() (err error) {
		c = j.record.connection(a, dir)
		c.Shared = c.Shared || isFirst && hadHooks
		e, err = s.plan(&c)
		if err != nil {
			return err
		}
		return j.addHooks(a, c, e)
	})
	if errors.Is(err, hookfile.ErrReadOnly) {
		entries, _ := hookfile.Add(nil, a.Settings.RulesFor(e.path), s.hooks(c), &hookfile.Origin{})
		j.note("Merge these entries into %s, then run `beckon install` again:\n%s", e.path, bytes.TrimSpace(entries))
		err = fmt.Errorf("%w; `beckon install` in a terminal prints the entries to add by hand", err)
	}
	if err != nil && isFirst { // or the app would say that the hooks are gone
		return errors.Join(err, j.forget(c))
	} else if err != nil {
		return err
	}
	j.noteAfterConnect(s, e)
	return j.leaveOtherFiles(a, c, e.path)
}

func (j *job) addHooks(a *agent.Agent, c connection, e edit) error {
	// The record goes first: a crash in between must not leave hooks that uninstall cannot find.
	j.record.setConnection(c)
	if err := j.saveRecord(); err != nil || !e.changes() {
		return err
	}
	write := func() error {
		if err := j.makeDir(filepath.Dir(e.file.Target), 0o700); err != nil {
			return err
		}
		return e.file.Replace(e.result)
	}
	if slices.ContainsFunc(entriesIn(a, e.path), hookfile.Entry.CallsBeckon) {
		return j.apply(updated, "Beckon's hooks in "+e.path, e, write)
	}
	return j.apply(added, "Beckon's hooks to "+e.path, e, write)
}

func (j *job) noteAfterConnect(s hookSetup, e edit) {
	a := s.agent
	if e.changes() && e.file.Exists && !j.DryRun {
		j.report.Steps = append(j.report.Steps, "Saved the file as it was in "+backupPath(e.path))
	}
	if e.changes() && a.Settings.AfterInstall != "" {
		j.note("%s", a.Settings.AfterInstall)
	}
	entries := entriesIn(a, e.path)
	for _, h := range a.Settings.Hooks {
		isThere := func(e hookfile.Entry) bool { return e.Event == h.Event && e.CallsBeckon() }
		if isOlder(s.version, h.Since) && slices.ContainsFunc(entries, isThere) {
			j.note("%s has a hook on %s, which %s %s does not know and may warn of. Update it with `%s`.",
				e.path, h.Event, a.Product, s.version, a.Settings.UpdateCommand)
		}
	}
}

// leaveOtherFiles takes Beckon's hooks out of the folder's other settings file, where they would run a second time.
func (j *job) leaveOtherFiles(a *agent.Agent, c connection, chosen string) error {
	for _, path := range settingsFiles(a, c.Dir) {
		if path == chosen || entriesIn(a, path) == nil {
			continue
		}
		if err := retry(func() error { return j.removeHooks(a, c, path) }); err != nil {
			return err
		}
		if hasUsersHooks(a, path) && !hasUsersHooks(a, chosen) {
			j.note("%s may warn that it has hooks in two files. Beckon cannot add to those in %s, which are written "+
				"inline. Write them as [[hooks.EVENT]] tables, and install again.", a.Product, path)
		}
	}
	return nil
}
