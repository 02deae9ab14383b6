package agent

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"beckon/internal/session"
)

// maxTyped is the longest reason or free answer, in bytes.
const maxTyped = 4000

// offerVerbs says what a request takes from somebody who sees it whole.
func offerVerbs(r *session.Request, input json.RawMessage) {
	c := r.Content
	r.Verbs = []session.Verb{session.Deny, session.Refuse}
	switch {
	case c.TooLarge:
		r.Why = "It is too large to show, so it can only be refused or visited."
	case c.Tool == "AskUserQuestion":
		if len(c.Questions) > 0 {
			r.Verbs = append(r.Verbs, session.Reply)
			r.Input = input
		}
	case c.Tool == "ExitPlanMode" && c.Markdown == "":
		r.Why = "The agent did not pass on the plan's text, so it can only be refused or visited."
	case c.Tool == "ExitPlanMode":
		r.Verbs = append(r.Verbs, session.AllowOnce)
		r.Input = input
	case c.Rule == "":
		r.Verbs = append(r.Verbs, session.AllowOnce)
	default:
		r.Verbs = append(r.Verbs, session.AllowOnce, session.AllowSession, session.AllowAlways)
	}
}

// decideClaude puts a decision in the words of a hook.
func decideClaude(r session.Request, d session.Decision) (session.Choice, error) {
	if !slices.Contains(r.Verbs, d.Verb) {
		return session.Choice{}, errors.New("this request does not take that answer")
	}
	decision := map[string]any{"behavior": "allow"}
	switch d.Verb {
	case session.Deny:
		return claudeDeny(r.Content.Tool), nil
	case session.Refuse:
		if err := checkTyped(d.Reason); err != nil {
			return session.Choice{}, err
		}
		message := "The user refused this request, and said: " + d.Reason
		return session.Choice{Output: claudeDecision(map[string]any{"behavior": "deny", "message": message})}, nil
	case session.AllowOnce:
		if r.Need == session.Plan { // a plan ignores a plain allow, and takes its own input back
			input, err := planAlone(r.Input)
			if err != nil {
				return session.Choice{}, err
			}
			decision["updatedInput"] = input
		}
	case session.AllowSession:
		decision["updatedPermissions"] = []any{claudeAddRule(r.Content.Rule, "session")}
	case session.AllowAlways:
		decision["updatedPermissions"] = []any{claudeAddRule(r.Content.Rule, "localSettings")}
	case session.Reply:
		input, err := withAnswers(r, d.Replies)
		if err != nil {
			return session.Choice{}, err
		}
		decision["updatedInput"] = input
	}
	return session.Choice{Grants: true, Output: claudeDecision(decision)}, nil
}

// PlanFile returns the path of the file that holds a request's plan, or "".
// Claude Code takes the plan from that file once it is approved, whatever text the approval repeats.
func PlanFile(r session.Request) string {
	if r.Need != session.Plan || r.Content == nil {
		return ""
	}
	return r.Content.Argument("planFilePath")
}

// planAlone returns a plan's input without the permissions that the agent asks for along with it.
func planAlone(raw []byte) (input map[string]json.RawMessage, err error) {
	err = json.Unmarshal(raw, &input)
	delete(input, "allowedPrompts")
	return input, err
}

// withAnswers returns a question's input with the answers added, which is how it takes them.
func withAnswers(r session.Request, replies []session.QueryReply) (map[string]json.RawMessage, error) {
	if len(replies) != len(r.Content.Questions) {
		return nil, errors.New("each question needs an answer")
	}
	answers := map[string]string{}
	for i, query := range r.Content.Questions {
		answer, err := answerText(query, replies[i])
		if err != nil {
			return nil, err
		}
		answers[query.Text] = answer
	}
	var input map[string]json.RawMessage
	if err := json.Unmarshal(r.Input, &input); err != nil {
		return nil, err
	}
	// The agent can fill these in itself, and would be told that they are the user's own notes.
	delete(input, "annotations")
	input["answers"], _ = json.Marshal(answers) // strings always encode
	return input, nil
}

func answerText(query session.Query, reply session.QueryReply) (string, error) {
	var parts []string
	for _, i := range reply.Options {
		if i < 0 || i >= len(query.Options) {
			return "", errors.New("the question has no such option")
		}
		parts = append(parts, query.Options[i].Label)
	}
	if reply.Text != "" || len(parts) == 0 {
		if err := checkTyped(reply.Text); err != nil {
			return "", err
		}
		parts = append(parts, reply.Text)
	}
	if len(parts) > 1 && !query.Several {
		return "", errors.New("the question takes one answer")
	}
	return strings.Join(parts, ", "), nil
}

func checkTyped(words string) error {
	switch {
	case strings.TrimSpace(words) == "":
		return errors.New("the answer is empty")
	case len(words) > maxTyped:
		return errors.New("the answer is too long; type it in the session itself")
	}
	return nil
}
