package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"beckon/internal/hookfile"
)

// policies know, for one agent's settings file, what else keeps its hooks from running.
var policies = map[string]func(path string) []Finding{
	"codex":  codexPolicy,
	"gemini": geminiPolicy,
}

func checkPolicy(_ context.Context, e *exam) []Finding {
	findings := claudePolicy(e.claude, e.levelOfFault(e.agents[0]))
	for _, a := range e.agents {
		for _, s := range a.Settings {
			if policy := policies[a.Name]; policy != nil && len(s.Commands) > 0 {
				findings = append(findings, policy(s.Path)...)
			}
		}
	}
	return orElse(findings, finding(OK, "no setting switches the hooks off"))
}

func claudePolicy(files []claudeFile, level Level) (findings []Finding) {
	managedHasOurs := slices.ContainsFunc(files, func(f claudeFile) bool {
		return f.scope == managedScope && slices.ContainsFunc(f.entries(), isOurs)
	})
	for i, f := range files {
		if f.scope == managedScope && f.AllowManagedHooksOnly && !managedHasOurs {
			findings = append(findings, finding(level, "%s sets allowManagedHooksOnly", f.path).
				fix("ask your administrator to add Beckon's hooks there"))
		}
		if f.DisableAllHooks == nil || !*f.DisableAllHooks {
			continue
		}
		overridden := slices.ContainsFunc(files[i+1:], func(later claudeFile) bool {
			return later.scope != userScope && later.DisableAllHooks != nil && !*later.DisableAllHooks
		})
		switch {
		case overridden && f.scope == userScope:
			findings = append(findings, finding(Warning, "%s sets disableAllHooks, which another file overrides here", f.path).
				fix("remove that key to be alerted in every project"))
		case overridden:
		case f.scope == managedScope:
			findings = append(findings, finding(level, "%s sets disableAllHooks", f.path).fix("ask your administrator to allow hooks"))
		default:
			findings = append(findings, finding(level, "%s sets disableAllHooks", f.path).fix("remove that key"))
		}
	}
	return findings
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// codexPolicy sees whether each hook was ever trusted. Whether it changed since, only Codex can tell.
func codexPolicy(path string) []Finding {
	var config struct {
		Features struct{ Hooks *bool }
		Hooks    struct {
			State map[string]struct {
				TrustedHash string `toml:"trusted_hash"`
				Enabled     *bool
			}
		}
	}
	configPath := filepath.Join(filepath.Dir(path), "config.toml")
	content, _ := os.ReadFile(configPath) // with no file, nothing is trusted
	if err := toml.Unmarshal(content, &config); err != nil {
		return []Finding{finding(Warning, "%s: %v", configPath, err).fix("correct that, so that the doctor can see which hooks Codex trusts")}
	}
	if isFalse(config.Features.Hooks) {
		return []Finding{finding(Broken, "%s switches hooks off", configPath).fix("remove hooks = false under [features]")}
	}
	doc, err := hookfile.Load(path, hookfile.Rules{})
	if err != nil {
		return nil // checkSettings reports it
	}
	// A key is FILE:event_name:GROUP:INDEX, and Codex may spell the file's path another way than we do.
	trusted := map[string]bool{}
	for key, state := range config.Hooks.State {
		if file, place, found := strings.Cut(key, filepath.Base(path)+":"); found && sameFile(file+filepath.Base(path), path) {
			trusted[place] = state.TrustedHash != "" && !isFalse(state.Enabled)
		}
	}
	for _, e := range doc.Entries() {
		event := strings.ToLower(wordStart.ReplaceAllString(e.Event, "_$0"))
		if isOurs(e) && !trusted[fmt.Sprintf("%s:%d:%d", event, e.Group, e.Index)] {
			return []Finding{finding(Broken, "Codex does not yet trust Beckon's hooks in %s", path).
				fix(`start codex and trust them at "Hooks need review", or under /hooks`)}
		}
	}
	return nil
}

func geminiPolicy(path string) []Finding {
	var settings struct {
		HooksConfig struct {
			Enabled  *bool
			Disabled []string
		}
	}
	if doc, err := hookfile.Load(path, hookfile.Rules{Comments: true}); err == nil {
		_ = doc.Decode(&settings) // a key of another type stays unset
	}
	switch {
	case isFalse(settings.HooksConfig.Enabled):
		return []Finding{finding(Broken, "%s switches hooks off", path).fix("remove hooksConfig.enabled")}
	case slices.Contains(settings.HooksConfig.Disabled, "beckon"):
		return []Finding{finding(Broken, "%s switches Beckon's hooks off", path).fix(`remove "beckon" from hooksConfig.disabled`)}
	}
	return nil
}

func isFalse(setting *bool) bool { return setting != nil && !*setting }

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
