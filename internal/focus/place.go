package focus

import (
	"encoding/json"
	"maps"
	"slices"

	"beckon/internal/hookenv"
	"beckon/internal/proc"
)

// maxValue is the longest variable that is kept: a path's limit on Linux.
const maxValue = 4096

// environment holds the variables of hookenv.Names.
type environment map[string]string

// Place is where a session lives. The zero Place is unknown.
type Place struct {
	agent proc.Process
	// shell outlives the agent, so a session that died still leads to its pane.
	shell proc.Process
	env   environment
}

// Locate records the place of the agent's process. With a nil env it reads the
// process's own variables. It runs no program.
func Locate(pid int, env map[string]string) Place {
	line := proc.Ancestors(pid)
	if len(line) == 0 {
		return Place{}
	}
	if env == nil {
		env, _ = proc.Environ(pid) // without variables, the process tree still finds most windows
	}
	place := Place{agent: line[0].Process, env: keepKnown(env)}
	for _, p := range line[1:] {
		if p.TTY != line[0].TTY || p.TTY == "" && !isShell(p, nil) { // Windows has no ttys
			break
		}
		place.shell = p.Process
	}
	return place
}

func keepKnown(all map[string]string) environment {
	env := environment(maps.Clone(all))
	maps.DeleteFunc(env, func(name, value string) bool {
		return value == "" || len(value) > maxValue || !slices.Contains(hookenv.Names, name)
	})
	return env
}

// IsZero reports whether the place is unknown.
func (p Place) IsZero() bool { return p.agent == proc.Process{} }

// lineage lists the ancestors of what is left of the session, or nothing.
func (p Place) lineage() []proc.Info {
	for _, anchor := range []proc.Process{p.agent, p.shell} {
		if line := proc.Ancestors(anchor.PID); len(line) > 0 && line[0].Process == anchor {
			return line
		}
	}
	return nil
}

const placeVersion = 1

type storedPlace struct {
	Version int          `json:"v"`
	Agent   proc.Process `json:"agent,omitzero"`
	Shell   proc.Process `json:"shell,omitzero"`
	Env     environment  `json:"env,omitempty"`
}

// MarshalJSON stores the place with a version.
func (p Place) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedPlace{placeVersion, p.agent, p.shell, p.env})
}

// UnmarshalJSON reads a stored place. One of another version is unknown.
func (p *Place) UnmarshalJSON(data []byte) error {
	var stored storedPlace
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*p = Place{}
	if stored.Version == placeVersion {
		*p = Place{stored.Agent, stored.Shell, keepKnown(stored.Env)}
	}
	return nil
}
