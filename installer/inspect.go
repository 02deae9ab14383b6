package installer

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"beckon/internal/agent"
	"beckon/internal/hookfile"
)

// Agent is a coding agent that Beckon can serve.
type Agent struct {
	Name, Title string
	Found       bool     // its program or its folder is on this machine
	Connected   bool     // one of Dirs holds Beckon's hooks, and their program is on this machine
	Dirs        []string // its settings folders: the one in use now, then the others that Install has seen
	Lost        []Loss   // the folders that Install connected, from which no alerts can come now
}

// Agents lists every agent, the default one first. It reads a few small files and runs no program.
func Agents() []Agent {
	r, _ := loadRecord() // without a record there is still the folder in use
	var all []Agent
	for _, a := range agent.All() {
		found := Agent{Name: a.Name, Title: a.Product, Found: findProgram(a) != "", Dirs: r.dirsOf(a)}
		for _, dir := range found.Dirs {
			found.Found = found.Found || exists(dir)
			found.Connected = found.Connected || slices.ContainsFunc(inspect(a, dir, "").Commands, canRun)
		}
		found.Lost = r.losses(a)
		all = append(all, found)
	}
	return all
}

func canRun(argv []string) bool { return isProgram(argv[0]) }

// Inspection is the state of one agent's set-up.
type Inspection struct {
	Program  string // "" if it was not found
	Version  string // "" if it did not say
	TooOld   error  // set if Beckon cannot work with this version
	Settings []Settings
}

// Settings is the state of one settings file, in the order of Agent.Dirs.
type Settings struct {
	Path     string
	Variable string     // NAME=VALUE that makes Install choose this file; "" if it does so already
	Invalid  error      // why the agent cannot load it
	Commands [][]string // each distinct program, with its arguments, that Beckon's hooks run
	Missing  []string   // the events that lack their hook
}

// Inspect examines the agent with that name, and runs it to learn its version.
func Inspect(ctx context.Context, name string) (Inspection, error) {
	a, err := agentNamed(name)
	if err != nil {
		return Inspection{}, err
	}
	in := identify(ctx, a)
	r, _ := loadRecord() // without a record there is still the folder in use
	for _, dir := range r.dirsOf(a) {
		version := in.Version
		if r.connection(a, dir).Shared { // Install adds no newer events there
			version = ""
		}
		in.Settings = append(in.Settings, inspect(a, dir, version))
	}
	return in, nil
}

// inspect examines one folder. Hooks that the version may not know do not count as missing.
func inspect(a *agent.Agent, dir, version string) Settings {
	s := Settings{Path: fileWithHooks(a, dir), Variable: variableFor(a, dir)}
	doc, err := hookfile.Load(s.Path, a.Settings.RulesFor(s.Path))
	if err != nil {
		s.Invalid = err
		return s
	}
	// A command of the user's own counts only if it works, since Install cannot mend it.
	entries := slices.DeleteFunc(doc.Entries(), func(e hookfile.Entry) bool {
		works := e.CallsBeckon() && canRun(e.Call.Argv) && callsRightly(a, e)
		return !e.Call.Alone && !works
	})
	for _, e := range entries {
		if !slices.ContainsFunc(s.Commands, func(seen []string) bool { return slices.Equal(seen, e.Call.Argv) }) {
			s.Commands = append(s.Commands, e.Call.Argv)
		}
	}
	for _, h := range a.Settings.Hooks {
		serves := func(e hookfile.Entry) bool { return e.Serves(h.Event, h.Matcher) }
		if knows(version, h) && !slices.ContainsFunc(entries, serves) {
			s.Missing = append(s.Missing, h.Event)
		}
	}
	return s
}

func variableFor(a *agent.Agent, dir string) string {
	switch {
	case dir == currentDir(a):
		return ""
	case a.Settings.VariableIsParent:
		return a.Settings.Variable + "=" + filepath.Dir(dir)
	}
	return a.Settings.Variable + "=" + dir
}

// fileWithHooks is the folder's settings file that has Beckon's hooks, even if it cannot be parsed.
// If none has, it is the usual one.
func fileWithHooks(a *agent.Agent, dir string) string {
	files := settingsFiles(a, dir)
	for _, path := range files {
		f, _ := hookfile.Read(path) // one that cannot be read has none
		if !mentionsHook(f.Data) {
			continue
		}
		doc, err := hookfile.Parse(f.Data, a.Settings.RulesFor(path))
		if err != nil || slices.ContainsFunc(doc.Entries(), hookfile.Entry.CallsBeckon) {
			return path
		}
	}
	return files[0]
}

func mentionsHook(content []byte) bool { return bytes.Contains(content, []byte("beckon-hook")) }
