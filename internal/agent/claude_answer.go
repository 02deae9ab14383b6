package agent

import (
	"encoding/json"
	"slices"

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

// claudeChoices lists the answers that may be given without seeing the terminal.
func claudeChoices(tool string, raw json.RawMessage) []session.Choice {
	var fields map[string]json.RawMessage
	if json.Unmarshal(raw, &fields) != nil || tool == "ExitPlanMode" {
		return nil
	}
	if tool == "AskUserQuestion" {
		return claudeOptions(readInput(raw).Questions, fields)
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

func claudeOptions(questions []question, fields map[string]json.RawMessage) (choices []session.Choice) {
	if len(questions) != 1 {
		return nil
	}
	q := questions[0]
	if q.MultiSelect || len(q.Options) > maxOptions || !text.Whole(q.Question, maxQuestion) {
		return nil
	}
	for _, option := range q.Options {
		choice, showable := claudeOption(option)
		if !showable {
			return nil
		}
		// A question ignores a plain allow: it takes its own input back, with the answer added.
		fields["answers"], _ = json.Marshal(map[string]string{q.Question: choice.Label})
		choice.Output = claudeDecision(map[string]any{"behavior": "allow", "updatedInput": fields})
		choices = append(choices, choice)
	}
	return choices
}

// claudeOption reads one option, and reports whether Beckon can show everything that the terminal says of it.
func claudeOption(option map[string]any) (choice session.Choice, showable bool) {
	for name, value := range option {
		words, isText := value.(string)
		switch {
		case name == "label" && isText && text.Line(words, maxOptionLabel) == words:
			choice.Label = words
		case name == "description" && isText && text.Whole(words, maxDescription):
			choice.Description = text.Line(words, maxDescription)
		case value != nil && value != "": // too long, or something more, such as a preview
			return session.Choice{}, false
		}
	}
	choice.Grants = true
	return choice, choice.Label != ""
}

func claudeDecision(decision map[string]any) string {
	output, _ := json.Marshal(map[string]any{ // strings and decoded JSON always encode
		"hookSpecificOutput": map[string]any{"hookEventName": "PermissionRequest", "decision": decision},
	})
	return string(output)
}
