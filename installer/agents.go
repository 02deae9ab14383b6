package installer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"beckon/internal/hookfile"
)

// An agent is all that the installer knows about one coding agent.
type agent struct {
	name, title string // name is also its program's, and the argument to beckon-hook

	// Its settings are HOME/folder/file. The variable replaces HOME/folder, or with variableIsHome only HOME.
	variable       string
	variableIsHome bool
	folder, file   string
	rules          hookfile.Rules

	events   []event
	timeout  int    // in the agent's own unit
	execForm bool   // it can run the hook without a shell
	label    string // the handler's name, where the agent shows one

	oldest, update string // the first version that works, and how to get it
	afterInstall   string
	afterUninstall string
}

type event struct {
	name, matcher string
	timeout       int // overrides the agent's
}

var agents = []agent{
	{
		name: "claude", title: "Claude Code",
		variable: "CLAUDE_CONFIG_DIR", folder: ".claude", file: "settings.json",
		rules: hookfile.Rules{BOM: true},
		events: []event{
			{name: "SessionStart"}, {name: "UserPromptSubmit"},
			{name: "PermissionRequest", timeout: 24 * 60 * 60}, // the app may hold it for an answer
			{name: "PostToolUse"}, {name: "PostToolUseFailure"}, {name: "Notification"},
			{name: "Stop"}, {name: "StopFailure"}, {name: "SessionEnd"},
		},
		timeout: 5, execForm: true,
		oldest: "2.1.139", update: "claude update",
	},
	{
		// Any change to these handlers makes Codex ask each user for trust again.
		name: "codex", title: "Codex",
		variable: "CODEX_HOME", folder: ".codex", file: "hooks.json",
		rules: hookfile.Rules{TopKeys: []string{"description", "hooks"}},
		events: []event{
			{name: "SessionStart"}, {name: "UserPromptSubmit"}, {name: "PreToolUse", matcher: "request_user_input"},
			{name: "PermissionRequest"}, {name: "PostToolUse"}, {name: "Stop"}, {name: "Interrupt"}, {name: "SessionEnd"},
		},
		timeout:        3, // Codex warns of more on SessionEnd
		afterInstall:   `Codex runs only hooks that you trust: start codex and, at "Hooks need review", trust Beckon's.`,
		afterUninstall: "Restart any Codex session that is open, so that it stops calling the hook.",
	},
	{
		name: "gemini", title: "Gemini CLI",
		variable: "GEMINI_CLI_HOME", variableIsHome: true, folder: ".gemini", file: "settings.json",
		rules: hookfile.Rules{Comments: true},
		events: []event{
			{name: "SessionStart"}, {name: "BeforeAgent"}, {name: "BeforeTool", matcher: "^ask_user$"},
			{name: "Notification"}, {name: "AfterTool"}, {name: "AfterAgent"}, {name: "SessionEnd"},
		},
		timeout: 5000, label: "beckon",
		afterInstall:   "Restart any Gemini CLI session that is open. It runs hooks only in folders that you trust.",
		afterUninstall: "Restart any Gemini CLI session that is open, so that it stops calling the hook.",
	},
}

func agentNamed(name string) (agent, error) {
	var names []string
	for _, a := range agents {
		if a.name == cmp.Or(name, agents[0].name) {
			return a, nil
		}
		names = append(names, a.name)
	}
	return agent{}, fmt.Errorf("unknown agent %q: choose one of %s", name, strings.Join(names, ", "))
}

// dir is the folder that the agent uses when started with this process's variables.
func (a agent) dir() string {
	dir := os.Getenv(a.variable)
	if dir == "" {
		return inHome(a.folder)
	}
	if a.variableIsHome {
		dir = filepath.Join(dir, a.folder)
	}
	// A quoted "~/x" reaches us unexpanded, and a folder named "~" is never what was meant.
	if rest, found := strings.CutPrefix(filepath.ToSlash(dir), "~/"); found {
		return inHome(rest)
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

func (a agent) hooks(p programs) []hookfile.Hook {
	handler := hookfile.Handler{Type: "command", Name: a.label, Command: shellWord(p.shellHook) + " " + a.name}
	if a.execForm {
		handler.Command, handler.Args = p.directHook, []string{}
	}
	var hooks []hookfile.Hook
	for _, e := range a.events {
		handler.Timeout = cmp.Or(e.timeout, a.timeout)
		hooks = append(hooks, hookfile.Hook{Event: e.name, Matcher: e.matcher, Handler: handler})
	}
	return hooks
}
