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

	"beckon/internal/agent"
)

// programFolders are where package managers put agents, under the home folder.
// An app started at login has none of them on its PATH.
var programFolders = []string{
	".local/bin", ".npm-global/bin", ".bun/bin", ".volta/bin", ".local/share/pnpm", "AppData/Roaming/npm",
}

// findProgram returns the path of the agent's program, or "".
func findProgram(a *agent.Agent) string {
	candidates := []string{a.Name}
	for _, folder := range slices.Concat(programFolders, a.Settings.ProgramFolders) {
		candidates = append(candidates, inHome(folder, a.Name))
	}
	for _, folder := range systemProgramFolders {
		candidates = append(candidates, filepath.Join(folder, a.Name))
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

var versionNumber = regexp.MustCompile(`(?m)^(?:[\w-]+ ){0,3}v?(\d+\.\d+\.\d+)`)

// identify runs the agent to learn its version.
func identify(ctx context.Context, a *agent.Agent) Inspection {
	in := Inspection{Program: findProgram(a)}
	if in.Program == "" {
		return in
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, in.Program, "--version")
	// An agent from npm needs the node that lies beside it.
	cmd.Env = append(os.Environ(), "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(in.Program))
	cmd.SysProcAttr = background()
	cmd.WaitDelay = time.Second
	out, _ := cmd.Output()
	if m := versionNumber.FindSubmatch(out); m != nil {
		in.Version = string(m[1])
	}
	if isOlder(in.Version, a.Settings.OldestVersion) {
		in.TooOld = fmt.Errorf("%s %s at %s is older than %s; update it with `%s`",
			a.Product, in.Version, in.Program, a.Settings.OldestVersion, a.Settings.UpdateCommand)
	}
	return in
}

// isOlder is false if either version is unknown.
func isOlder(version, than string) bool {
	return version != "" && than != "" && semver.Compare("v"+version, "v"+than) < 0
}

// knows reports whether that version of an agent is sure to know the hook's event.
func knows(version string, h agent.Hook) bool {
	return h.Since == "" || version != "" && !isOlder(version, h.Since)
}

// checkVersion refuses an agent that is too old. It returns the version, if that matters and the agent tells it.
func (j *job) checkVersion(ctx context.Context, a *agent.Agent) (string, error) {
	hasNewHooks := slices.ContainsFunc(a.Settings.Hooks, func(h agent.Hook) bool { return h.Since != "" })
	if a.Settings.OldestVersion == "" && !hasNewHooks {
		return "", nil
	}
	in := identify(ctx, a)
	if in.TooOld != nil {
		return "", fmt.Errorf("%w (nothing was changed)", in.TooOld)
	}
	if in.Program != "" && in.Version == "" && a.Settings.OldestVersion != "" {
		j.note("%s did not tell its version. Beckon needs %s %s or newer.",
			in.Program, a.Product, a.Settings.OldestVersion)
	}
	return in.Version, ctx.Err()
}
