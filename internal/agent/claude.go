package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"beckon/internal/event"
	"beckon/internal/text"
)

// Default is Claude Code: the agent that Beckon's wording takes for granted.
var Default = register(&Agent{
	Name:     "claude",
	Title:    "Claude Code",
	Identify: identifyClaude,
	Holdable: func(payload []byte) bool { return bytes.Contains(payload, []byte(`"PermissionRequest"`)) },
	ConfigDir: func(env map[string]string, home string) string {
		return cmp.Or(env["CLAUDE_CONFIG_DIR"], filepath.Join(home, ".claude"))
	},
	StatusFolder: "sessions",
	ReadStatus:   readClaudeStatus,
	resume:       "claude --resume",
	translate:    translateClaude,
	mark:         markClaude,
})

func identifyClaude(args []string) Role {
	switch {
	case !runs(args, "claude"):
		return Stranger
	case hasAny(args, "-p", "--print") && !hasAny(args, "--input-format"): // editors drive it through a stream
		return Headless
	}
	return Interactive
}

type claudePayload struct {
	hookFields
	Cursor       string `json:"cursor_version"`
	Subagent     string `json:"agent_id"`
	Title        string `json:"session_title"`
	Source       string `json:"source"`
	Prompt       string `json:"prompt"`
	Notification string `json:"notification_type"`
	Message      string `json:"message"`
	Reply        string `json:"last_assistant_message"`
	Error        string `json:"error"`
	Reason       string `json:"reason"`
	Tasks        []struct {
		ID, Type, Status string
	} `json:"background_tasks"`
}

var claudeEndings = map[string]event.Ending{
	"prompt_input_exit": event.Quit,
	"logout":            event.Quit,
	"clear":             event.Replaced,
	"resume":            event.Replaced,
}

// claudeNeeds lists the notifications that mean the user is needed. One without a type is from an old version, or typed by hand.
var claudeNeeds = map[string]event.Need{
	"permission_prompt":      event.Permission,
	"elicitation_dialog":     event.Input,
	"elicitation_url_dialog": event.Input,
	"agent_needs_input":      event.Input,
	"":                       event.Input,
}

func translateClaude(payload []byte, env map[string]string) (event.Event, error) {
	var p claudePayload
	// Cursor runs Claude Code's hooks for an agent of its own.
	if err := decode(payload, &p); err != nil || p.Cursor != "" {
		return event.Event{}, err
	}
	e := event.Event{Origin: p.origin(env["CLAUDE_PROJECT_DIR"]), Title: p.Title, Subagent: p.Subagent}
	e.Origin.Process.PID, _ = strconv.Atoi(env["CLAUDE_PID"])
	e.Origin.Headless = env["CLAUDE_CODE_ENTRYPOINT"] == "sdk-cli" ||
		(env["CLAUDE_CODE_SESSION_ATTENDED"] == "0" && strings.HasPrefix(env["CLAUDE_CODE_ENTRYPOINT"], "sdk"))

	switch p.Event {
	case "SessionStart":
		e.Kind = event.Opened
		if p.Source == "compact" { // also in the middle of a turn
			e.Kind = event.Noted
		}
	case "UserPromptSubmit":
		e.Kind, e.Machine = event.Prompted, strings.HasPrefix(p.Prompt, "<task-notification>")
	case "PermissionRequest":
		e.Kind, e.Request = event.Asked, claudeRequest(p.Subagent, p.Tool, p.Input, p.Cwd)
		// A subagent's dialog does not appear until its hooks have left, and other hosts than the terminal are untried.
		if p.Subagent == "" && cmp.Or(env["CLAUDE_CODE_ENTRYPOINT"], "cli") == "cli" {
			e.Request.Choices = claudeChoices(p.Tool, p.Input)
		}
	case "PostToolUse", "PostToolUseFailure":
		e.Kind, e.Request.Key = event.Progressed, claudeRequest(p.Subagent, p.Tool, p.Input, p.Cwd).Key
	case "Notification":
		p.notification(&e)
	case "Stop":
		e.Kind, e.Text, e.Running = event.Stopped, text.Prose(p.Reply, maxText), p.runningSubagents()
	case "StopFailure":
		e.Kind, e.Cause = event.Failed, claudeCause(p.Error)
		e.Text = text.Line(cmp.Or(p.Reply, strings.ReplaceAll(p.Error, "_", " ")), maxText)
		if p.Subagent != "" { // the main agent is told, and goes on
			e.Kind = event.Noted
		}
	case "SessionEnd":
		e.Kind, e.Ending = event.Closed, claudeEndings[p.Reason]
	}
	return e, nil
}

func (p claudePayload) notification(e *event.Event) {
	need, needed := claudeNeeds[p.Notification]
	switch {
	case p.Notification == "idle_prompt":
		e.Kind = event.Rested
	case p.Notification == "elicitation_response" || p.Notification == "elicitation_complete":
		e.Kind = event.Progressed
	case needed && p.Notification+p.Message != "":
		e.Kind, e.Need, e.Text = event.Nudged, need, text.Line(p.Message, maxText)
	}
}

// runningSubagents leaves out shells and monitors: a dev server may never end.
func (p claudePayload) runningSubagents() (ids []string) {
	for _, task := range p.Tasks {
		if (task.Type == "subagent" || task.Type == "workflow") && slices.Contains([]string{"", "running", "pending"}, task.Status) {
			ids = append(ids, task.ID)
		}
	}
	return ids
}

func claudeCause(name string) event.Cause {
	if name == "rate_limit" || name == "billing_error" {
		return event.UsageLimit
	}
	return event.APIError
}

func claudeRequest(subagent, tool string, raw json.RawMessage, cwd string) event.Request {
	input := readInput(raw)
	r := input.describe(subagent, tool)
	if input.FilePath != "" && !filepath.IsAbs(input.FilePath) { // the transcript has it as the model wrote it, and a hook in full
		input.FilePath = filepath.Join(cwd, input.FilePath)
		r.Key = input.key(subagent, tool)
	}
	if tool == "ExitPlanMode" {
		r.Need, r.Text = event.Plan, text.Prose(input.Plan, maxText)
	}
	return r
}
