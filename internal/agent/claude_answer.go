package agent

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"beckon/internal/session"
	"beckon/internal/text"
)

// The most that Beckon offers an answer to. A banner and the menu each check that they have room for it.
const (
	maxCall        = 100
	maxQuestion    = 80
	maxOptions     = 3
	maxOptionLabel = 24
	maxDescription = 200
)

// readOnlyTools change nothing, so that no harm is done if one is aborted.
var readOnlyTools = []string{"Read", "Glob", "Grep", "WebFetch", "WebSearch"}

// claudeChoices lists the answers that a banner or the menu may offer. The request has its Verbs already.
func claudeChoices(r session.Request, raw json.RawMessage) []session.Choice {
	tool := r.Content.Tool
	isObject := json.Unmarshal(raw, new(map[string]json.RawMessage)) == nil
	if !isObject || tool == "ExitPlanMode" {
		return nil
	}
	if tool == "AskUserQuestion" {
		return claudeOptions(r)
	}
	if line, complete := callLine(tool, raw); !complete || !text.Evident(line, maxCall) {
		return []session.Choice{claudeDeny(tool)}
	}
	allow := session.Choice{Label: "Allow", Grants: true, Output: claudeDecision(map[string]any{"behavior": "allow"})}
	return []session.Choice{allow, claudeDeny(tool)}
}

// claudeDeny does what No does in the terminal: it refuses the tool and ends the turn.
func claudeDeny(tool string) session.Choice {
	const message = "The user denied this request. Stop, and wait for the user's next instruction."
	deny := session.Choice{
		Label:     "Deny",
		StopsTurn: true,
		Output:    claudeDecision(map[string]any{"behavior": "deny", "message": message, "interrupt": true}),
	}
	if !slices.Contains(readOnlyTools, tool) {
		deny.MildOutput = claudeDecision(map[string]any{"behavior": "deny", "message": message})
	}
	return deny
}

// claudeOptions has a choice for each option of one short question. It sends what the inbox would send.
func claudeOptions(r session.Request) (choices []session.Choice) {
	if len(r.Content.Questions) != 1 {
		return nil
	}
	query := r.Content.Questions[0]
	if query.Several || len(query.Options) > maxOptions || !isLegible(query.Text, maxQuestion) {
		return nil
	}
	for i, option := range query.Options {
		reply := session.QueryReply{Options: []int{i}}
		choice, err := decideClaude(r, session.Decision{Verb: session.Reply, Replies: []session.QueryReply{reply}})
		if err != nil || !fitsOnButton(option) {
			return nil
		}
		choice.Label = option.Label
		choice.Description = text.Line(option.Description, maxDescription)
		choices = append(choices, choice)
	}
	return choices
}

// fitsOnButton reports whether a banner can show everything that the terminal says of an option.
func fitsOnButton(option session.Option) bool {
	hasMore := slices.ContainsFunc(option.More, func(more session.Argument) bool {
		return more.Value != "" && more.Value != "null"
	})
	label := text.Line(option.Label, maxOptionLabel)
	labelFits := label != "" && label == option.Label && isLegible(label, maxOptionLabel)
	return !hasMore && labelFits && isLegible(option.Description, maxDescription)
}

// isLegible reports whether prose fits a limit, and holds no characters that the agent reads but a banner hides.
// The two joiners pass, because some scripts and emoji are spelled with them.
func isLegible(words string, limit int) bool {
	isHidden := func(r rune) bool { return unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r) }
	return text.Whole(words, limit) && !strings.ContainsFunc(words, isHidden)
}

func claudeDecision(decision map[string]any) string {
	output, _ := json.Marshal(map[string]any{ // strings and decoded JSON always encode
		"hookSpecificOutput": map[string]any{"hookEventName": "PermissionRequest", "decision": decision},
	})
	return string(output)
}
