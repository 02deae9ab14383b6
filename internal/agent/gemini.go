package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"beckon/internal/event"
	"beckon/internal/text"
)

var _ = register(&Agent{
	Name:            "gemini",
	Title:           "Gemini",
	Identify:        identifyGemini,
	resume:          "gemini --resume",
	translate:       translateGemini,
	mark:            markGemini,
	stopsRegardless: true,
})

func identifyGemini(args []string) Role {
	switch {
	case !runs(args, "gemini"):
		return Stranger
	case hasAny(args, "-p", "--prompt"), slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--prompt=") }):
		return Headless
	}
	return Interactive
}

type geminiPayload struct {
	hookFields
	Notification string `json:"notification_type"`
	Reply        string `json:"prompt_response"`
	Reason       string `json:"reason"`
	Details      struct {
		Type, Title, Command, FilePath, ToolName string
		URLs                                     []string
	} `json:"details"`
}

func translateGemini(payload []byte, env map[string]string) (event.Event, error) {
	var p geminiPayload
	if err := decode(payload, &p); err != nil {
		return event.Event{}, err
	}
	e := event.Event{Origin: p.origin(env["GEMINI_PROJECT_DIR"])}
	switch {
	case p.Event == "SessionStart":
		e.Kind = event.Opened
	case p.Event == "BeforeAgent":
		e.Kind = event.Prompted
	case p.Event == "BeforeTool" && p.Tool == "ask_user": // its notification lacks the question
		e.Kind, e.Request = event.Asked, readInput(p.Input).describe("", p.Tool)
	case p.Event == "Notification" && p.Notification == "ToolPermission":
		p.notification(&e)
	case p.Event == "AfterTool":
		e.Kind, e.Request.Key = event.Progressed, geminiKey(p.Tool, readInput(p.Input))
	case p.Event == "AfterAgent":
		e.Kind, e.Text = event.Stopped, text.Prose(strings.TrimPrefix(p.Reply, "[no response text]"), maxText)
	case p.Event == "SessionEnd" && p.Reason == "clear":
		e.Kind, e.Ending = event.Closed, event.Replaced
	case p.Event == "SessionEnd": // /quit and a closed terminal look alike
		e.Kind = event.Closed
	}
	return e, nil
}

// geminiKey can match only commands and questions: the notification for any other tool shares no field with its end.
func geminiKey(tool string, input toolInput) string {
	switch tool {
	case "run_shell_command":
		return toolInput{Command: input.Command}.key("", "Shell")
	case "ask_user":
		return input.key("", tool)
	}
	return ""
}

func (p geminiPayload) notification(e *event.Event) {
	switch d := p.Details; d.Type {
	case "exec":
		e.Kind, e.Request = event.Asked, toolInput{Command: d.Command}.describe("", "Shell")
	case "ask_user":
		e.Kind, e.Need = event.Nudged, event.Question
	case "exit_plan_mode":
		e.Kind, e.Need = event.Nudged, event.Plan
	default:
		e.Kind, e.Need = event.Nudged, event.Permission
		e.Text = text.Line(text.Join(d.Title, cmp.Or(d.FilePath, strings.Join(d.URLs, " "), d.ToolName)), maxText)
	}
}

func markGemini(line []byte) mark {
	var l struct {
		Type, Content string
		Timestamp     time.Time
		ToolCalls     []struct{}
	}
	if decode(line, &l) != nil {
		return mark{}
	}
	e := event.Event{At: l.Timestamp}
	switch {
	case l.Type == "info" && l.Content == "Request cancelled.":
		e.Kind = event.Interrupted
	case l.Type == "error" && strings.HasPrefix(l.Content, "[API Error"): // a mistyped command is an error too
		e.Kind = event.Failed
		e.Text, e.Cause = apiError(strings.Trim(l.Content, "[]"))
	case l.Type == "gemini" && l.Content != "" && len(l.ToolCalls) == 0:
		e.Kind, e.Text = event.Stopped, text.Prose(l.Content, maxText)
	case l.Type == "user":
		e.Kind = event.Progressed
	}
	return mark{event: e}
}
