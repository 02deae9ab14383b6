package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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
		Type, Status string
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
	e := event.Event{Origin: p.origin(env["CLAUDE_PROJECT_DIR"]), Title: p.Title}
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
		e.Kind, e.Request, e.Background = event.Asked, claudeRequest(p.Subagent, p.Tool, p.Input), p.Subagent != ""
		// A subagent's dialog does not appear until its hooks have left, and other hosts than the terminal are untried.
		if p.Subagent == "" && cmp.Or(env["CLAUDE_CODE_ENTRYPOINT"], "cli") == "cli" {
			e.Request.Choices = claudeChoices(p.Tool, p.Input)
		}
	case "PostToolUse", "PostToolUseFailure":
		e.Kind, e.Background = event.Progressed, p.Subagent != ""
		e.Request.Key = readInput(p.Input).key(p.Subagent, p.Tool)
	case "Notification":
		p.notification(&e)
	case "Stop":
		e.Kind, e.Text, e.Background = event.Stopped, text.Prose(p.Reply, maxText), p.subagentsRun()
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

// subagentsRun leaves out shells and monitors: a dev server may never end.
func (p claudePayload) subagentsRun() bool {
	for _, task := range p.Tasks {
		if (task.Type == "subagent" || task.Type == "workflow") && slices.Contains([]string{"", "running", "pending"}, task.Status) {
			return true
		}
	}
	return false
}

func claudeCause(name string) event.Cause {
	if name == "rate_limit" || name == "billing_error" {
		return event.UsageLimit
	}
	return event.APIError
}

func claudeRequest(subagent, tool string, raw json.RawMessage) event.Request {
	input := readInput(raw)
	r := input.describe(subagent, tool)
	if tool == "ExitPlanMode" {
		r.Need, r.Text = event.Plan, text.Prose(input.Plan, maxText)
	}
	return r
}

var claudeStatuses = map[string]event.Status{
	"idle":    event.AtPrompt,
	"shell":   event.AtPrompt, // the turn is over, and a background shell lives
	"busy":    event.Busy,
	"waiting": event.Blocked,
}

var claudeWaits = map[string]event.Need{"permission prompt": event.Permission, "input needed": event.Input}

var notInFolderName = regexp.MustCompile(`[^a-zA-Z0-9]`)

// readClaudeStatus reads sessions/PID.json, which is undocumented and often caught half written.
func readClaudeStatus(path string, content []byte) (event.Event, uint64, bool) {
	var s struct {
		PID                                         int
		SessionID, Cwd, ProcStart, Entrypoint, Kind string
		Status, WaitingFor, Name, NameSource        string
		StatusUpdatedAt, StartedAt                  int64
	}
	if decode(content, &s) != nil || s.PID <= 0 || s.SessionID == "" {
		return event.Event{}, 0, false
	}
	e := event.Event{
		Kind:   event.StatusChanged,
		Status: claudeStatuses[s.Status],
		At:     time.UnixMilli(cmp.Or(s.StatusUpdatedAt, s.StartedAt)),
		Origin: event.Origin{Agent: "claude", ID: text.Line(s.SessionID, maxID), Dir: s.Cwd, Headless: s.Entrypoint == "sdk-cli"},
	}
	e.Origin.Process.PID = s.PID
	e.Origin.Transcript = filepath.Join(path, "..", "..", "projects", notInFolderName.ReplaceAllString(s.Cwd, "-"), s.SessionID+".jsonl")
	if e.Status == event.Blocked {
		e.Need = cmp.Or(claudeWaits[s.WaitingFor], event.Dialog)
	}
	if s.NameSource == "user" {
		e.Title = text.Line(s.Name, maxTitle)
	}
	start, _ := strconv.ParseUint(s.ProcStart, 10, 64) // not a number on every system
	return e, start, true
}

type claudeBlock struct {
	Type, Text, Name string
	Input            json.RawMessage
}

func markClaude(line []byte) mark {
	var l struct {
		Type, AITitle, CustomTitle, Error      string
		Timestamp                              time.Time
		IsSidechain, IsMeta, IsAPIErrorMessage bool
		Message                                struct {
			StopReason string `json:"stop_reason"`
			Content    []claudeBlock
		}
	}
	if decode(line, &l) != nil || l.IsSidechain || l.IsMeta {
		return mark{}
	}
	var block claudeBlock
	if n := len(l.Message.Content); n > 0 {
		block = l.Message.Content[n-1]
	}
	e := event.Event{Kind: event.Progressed, At: l.Timestamp}
	switch {
	case l.Type == "ai-title" || l.Type == "custom-title":
		return mark{title: cmp.Or(l.CustomTitle, l.AITitle), named: l.CustomTitle != ""}
	case l.Type != "user" && l.Type != "assistant":
		return mark{}
	case l.Type == "user" && strings.HasPrefix(block.Text, "[Request interrupted by user"):
		e.Kind = event.Interrupted
	case l.IsAPIErrorMessage:
		e.Kind, e.Cause, e.Text = event.Failed, claudeCause(l.Error), text.Line(block.Text, maxText)
	case block.Type == "tool_use":
		e.Kind, e.Request = event.Asked, claudeRequest("", block.Name, block.Input)
	case l.Message.StopReason == "end_turn":
		e.Kind, e.Text = event.Stopped, text.Prose(block.Text, maxText)
	}
	return mark{event: e}
}
