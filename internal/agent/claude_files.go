package agent

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"beckon/internal/event"
	"beckon/internal/text"
)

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
	Type, Text, Name, ID string
	Input                json.RawMessage
	Answers              string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
}

func markClaude(line []byte) mark {
	var l struct {
		Type, AITitle, CustomTitle, Error, Cwd string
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
		e.Kind, e.Request = event.Asked, claudeRequest("", block.Name, block.Input, l.Cwd)
		return mark{event: e, call: block.ID, delegates: block.Name == "Agent" || block.Name == "Task"}
	case len(l.Message.Content) > 0 && l.Message.Content[0].Type == "tool_result": // the user's feedback may follow it
		result := l.Message.Content[0]
		return mark{event: e, call: result.Answers, refused: result.IsError}
	case l.Message.StopReason == "end_turn":
		e.Kind, e.Text = event.Stopped, text.Prose(block.Text, maxText)
	}
	return mark{event: e}
}
