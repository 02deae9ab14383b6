package installer

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"golang.org/x/mod/semver"

	"beckon/internal/hookfile"
)

// Agent is a coding agent that Beckon can serve.
type Agent struct {
	Name, Title string
	Found       bool     // its program or its folder is on this machine
	Connected   bool     // one of Dirs holds Beckon's hooks
	Dirs        []string // its settings folders: the one in use now, then the others that Install has seen
}

// Agents lists every agent, the default one first. It reads a few small files and runs no program.
func Agents() []Agent {
	r, _ := loadRecord() // without a record there is still the folder in use
	var all []Agent
	for _, a := range agents {
		found := Agent{Name: a.name, Title: a.title, Found: a.program() != "", Dirs: r.dirsOf(a)}
		for _, dir := range found.Dirs {
			found.Found = found.Found || exists(dir)
			found.Connected = found.Connected || len(a.inspect(dir).Commands) > 0
		}
		all = append(all, found)
	}
	return all
}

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
	in := a.identify(ctx)
	r, _ := loadRecord()
	for _, dir := range r.dirsOf(a) {
		in.Settings = append(in.Settings, a.inspect(dir))
	}
	return in, nil
}

func (a agent) inspect(dir string) Settings {
	s := Settings{Path: filepath.Join(dir, a.file)}
	if dir != a.dir() {
		if s.Variable = a.variable + "=" + dir; a.variableIsHome {
			s.Variable = a.variable + "=" + filepath.Dir(dir)
		}
	}
	doc, err := hookfile.Load(s.Path, a.rules)
	if err != nil {
		s.Invalid = err
		return s
	}
	served := map[event]bool{}
	for _, e := range doc.Entries() {
		argv := e.Handler.Argv()
		if argv == nil {
			continue
		}
		served[event{name: e.Event, matcher: e.Matcher}] = true
		if !slices.ContainsFunc(s.Commands, func(seen []string) bool { return slices.Equal(seen, argv) }) {
			s.Commands = append(s.Commands, argv)
		}
	}
	for _, e := range a.events {
		// No matcher and "*" both match everything.
		if !slices.ContainsFunc([]string{e.matcher, "", "*"}, func(m string) bool { return served[event{name: e.name, matcher: m}] }) {
			s.Missing = append(s.Missing, e.name)
		}
	}
	return s
}

// programFolders are where agents get installed, under the home folder. An app started at login has none of them on its PATH.
var programFolders = []string{
	".local/bin", ".claude/local", ".npm-global/bin", ".bun/bin", ".volta/bin", ".local/share/pnpm", "AppData/Roaming/npm",
}

func (a agent) program() string {
	candidates := []string{a.name}
	for _, folder := range programFolders {
		candidates = append(candidates, inHome(folder, a.name))
	}
	for _, folder := range systemProgramFolders {
		candidates = append(candidates, filepath.Join(folder, a.name))
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

var versionNumber = regexp.MustCompile(`(?m)^(?:[\w-]+ )?v?(\d+\.\d+\.\d+)`)

func (a agent) identify(ctx context.Context) Inspection {
	in := Inspection{Program: a.program()}
	if in.Program == "" {
		return in
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, in.Program, "--version")
	// An agent from npm needs the node that lies beside it.
	cmd.Env = append(os.Environ(), "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(in.Program))
	cmd.SysProcAttr, cmd.WaitDelay = background(), time.Second
	out, _ := cmd.Output()
	if m := versionNumber.FindSubmatch(out); m != nil {
		in.Version = string(m[1])
		if a.oldest != "" && semver.Compare("v"+in.Version, "v"+a.oldest) < 0 {
			in.TooOld = fmt.Errorf("%s %s at %s is older than %s; update it with `%s`", a.title, in.Version, in.Program, a.oldest, a.update)
		}
	}
	return in
}

func (j *job) checkVersion(ctx context.Context, a agent) error {
	if a.oldest == "" {
		return nil
	}
	switch in := a.identify(ctx); {
	case in.TooOld != nil:
		return fmt.Errorf("%w (nothing was changed)", in.TooOld)
	case in.Program != "" && in.Version == "":
		j.note("%s did not tell its version. Beckon needs %s %s or newer.", in.Program, a.title, a.oldest)
	}
	return ctx.Err()
}
