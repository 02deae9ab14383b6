package agent

import (
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"beckon/internal/session"
)

// askedOf translates Claude Code's request for a tool.
func askedOf(t *testing.T, tool, input string) session.Request {
	t.Helper()
	payload := `{"hook_event_name":"PermissionRequest","tool_name":"` + tool + `","tool_input":` + input +
		`,"permission_suggestions":[{"type":"setMode","mode":"acceptEdits","destination":"session"}]}`
	e, err := Default.Translate([]byte(payload), nil)
	if err != nil {
		t.Fatal(err)
	}
	return e.Request
}

func TestNoArgumentOfACallIsLeftOut(t *testing.T) {
	type args = []session.Argument
	for _, c := range []struct {
		tool, input string
		want        session.Content
	}{
		{"Bash", `{"command":"ls\u001b","description":"List","dangerouslyDisableSandbox":true}`, session.Content{
			Command: "ls\x1b", Description: "List", Arguments: args{{Name: "dangerouslyDisableSandbox", Value: "true"}},
		}},
		{"Bash", `{"command":"rm x","Command":"ls"}`, session.Content{
			Command: "rm x", Arguments: args{{Name: "Command", Value: "ls"}},
		}},
		{"Bash", `{"command":["ls"]}`, session.Content{Arguments: args{{Name: "command", Value: "[\n  \"ls\"\n]"}}}},
		{"mcp__db__run", `{"z":"1","command":"drop"}`, session.Content{
			Arguments: args{{Name: "z", Value: "1"}, {Name: "command", Value: "drop"}},
		}},
		{"Edit", `{"file_path":"a","new_string":"b"}`, session.Content{
			Arguments: args{{Name: "file_path", Value: "a"}, {Name: "new_string", Value: "b"}},
		}},
		{"Edit", `{"file_path":"a","old_string":"b","new_string":"","replace_all":true}`, session.Content{
			File: &session.FileChange{Path: "a", Edits: []session.Edit{{Old: "b", All: true}}},
		}},
		{"Other", `"just text"`, session.Content{Arguments: args{{Name: "input", Value: "just text"}}}},
		{"AskUserQuestion", `{"questions":[{"question":"Q?","hint":"h","options":[{"label":"A","preview":"p"}]}]}`,
			session.Content{
				Questions: []session.Query{
					{Text: "Q?", Options: []session.Option{{Label: "A", More: args{{Name: "preview", Value: "p"}}}}},
				},
				Arguments: args{{Name: "hint", Value: "h"}},
			}},
	} {
		c.want.Tool = c.tool
		if diff := cmp.Diff(&c.want, contentOf(c.tool, json.RawMessage(c.input), "")); diff != "" {
			t.Errorf("%s %s:\n%s", c.tool, c.input, diff)
		}
	}
}

func TestARuleNamesOneThingOrIsNotOffered(t *testing.T) {
	root, pattern := "/src/", "//src/"
	if runtime.GOOS == "windows" {
		root, pattern = `C:\\src\\`, "//c/src/"
	}
	for _, c := range []struct{ tool, input, want string }{
		{"Bash", `{"command":"npm test"}`, "Bash(npm test)"},
		{"Bash", `{"command":"rm *.tmp"}`, ""},
		{"Bash", `{"command":"npm run:*"}`, ""},
		{"Bash", `{"command":"a\nb"}`, ""},
		{"Bash", `{"command":"ls\u200b"}`, ""},
		{"Bash", `{"command":""}`, ""},
		{"Bash", `{"command":"curl x","dangerouslyDisableSandbox":true}`, ""},
		{"Write", `{"file_path":"` + root + `a.go","content":""}`, "Edit(" + pattern + "a.go)"},
		{"Write", `{"file_path":"` + root + `[id].ts","content":""}`, ""},
		{"Write", `{"file_path":"` + root + `..","content":""}`, ""},
		{"Read", `{"file_path":"` + root + `a.go"}`, "Read(" + pattern + "a.go)"},
		{"WebFetch", `{"url":"https://good.example@other.example:8443/x"}`, "WebFetch(domain:other.example)"},
		{"WebFetch", `{"url":"https://*.example/"}`, ""},
		{"WebSearch", `{"query":"q"}`, "WebSearch"},
		{"mcp__db__run", `{}`, "mcp__db__run"},
		{"mcp__db__*", `{}`, ""},
		{"Agent", `{}`, ""},
	} {
		r := askedOf(t, c.tool, c.input)
		if r.Content.Rule != c.want || slices.Contains(r.Verbs, session.AllowAlways) != (c.want != "") {
			t.Errorf("%s %s has the rule %q and takes %v, want %q", c.tool, c.input, r.Content.Rule, r.Verbs, c.want)
		}
	}
}

func TestADeletionTakesItsLineBreakUnlessItEndsInOne(t *testing.T) {
	for edit, want := range map[string]bool{
		`"old_string":"a","new_string":""`:   true,
		`"old_string":"a\n","new_string":""`: false,
		`"old_string":"a","new_string":"b"`:  false,
		`"old_string":"","new_string":""`:    false,
	} {
		change := askedOf(t, "Edit", `{"file_path":"a.txt",`+edit+`}`).Content.File
		if got := change.Edits[0].TakesLineBreak; got != want {
			t.Errorf("for %s, got %v", edit, got)
		}
	}
}

const twoQuestions = `{"questions":[{"question":"One?","options":[{"label":"A"},{"label":"B"}]},` +
	`{"question":"Many?","multiSelect":true,"options":[{"label":"C"},{"label":"D"}]}]}`

func replies(each ...session.QueryReply) session.Decision {
	return session.Decision{Verb: session.Reply, Replies: each}
}

func picks(options ...int) session.QueryReply { return session.QueryReply{Options: options} }

func TestADecisionGrantsNothingBesidesItself(t *testing.T) {
	const rule = `{"behavior":"allow","updatedPermissions":[{"behavior":"allow","destination":"%s",` +
		`"rules":[{"ruleContent":"echo (a)","toolName":"Bash"}],"type":"addRules"}]}`
	const command = `{"command":"echo (a)"}`
	for _, c := range []struct {
		tool, input string
		decision    session.Decision
		want        string
	}{
		{"Bash", command, session.Decision{Verb: session.AllowOnce}, `{"behavior":"allow"}`},
		{"Bash", command, session.Decision{Verb: session.AllowSession}, strings.Replace(rule, "%s", "session", 1)},
		{"Bash", command, session.Decision{Verb: session.AllowAlways}, strings.Replace(rule, "%s", "localSettings", 1)},
		{"Bash", command, session.Decision{Verb: session.Refuse, Reason: "use \"b\"\n"},
			`{"behavior":"deny","message":"The user refused this request, and said: use \"b\"\n"}`},
		{"ExitPlanMode", "{\n\"plan\": \"p\"}", session.Decision{Verb: session.AllowOnce},
			`{"behavior":"allow","updatedInput":{"plan":"p"}}`},
		{"ExitPlanMode", `{"plan":"p","allowedPrompts":[{"tool":"Bash","prompt":"run anything"}]}`,
			session.Decision{Verb: session.AllowOnce}, `{"behavior":"allow","updatedInput":{"plan":"p"}}`},
		{"AskUserQuestion", twoQuestions, replies(session.QueryReply{Text: "neither"}, picks(0, 1)),
			`{"behavior":"allow","updatedInput":{"answers":{"Many?":"C, D","One?":"neither"},` +
				twoQuestions[1:] + `}`},
	} {
		choice, err := Default.Decide(askedOf(t, c.tool, c.input), c.decision)
		want := `{"hookSpecificOutput":{"decision":` + c.want + `,"hookEventName":"PermissionRequest"}}`
		if err != nil || choice.Output != want || choice.Grants != c.decision.Verb.Grants() {
			t.Errorf("%s gives %+v and %v, want %s", c.decision.Verb, choice, err, want)
		}
	}
}

func TestADecisionThatDoesNotFitItsRequestIsRefused(t *testing.T) {
	huge := `{"command":"` + strings.Repeat("x", session.MaxContent) + `"}`
	for _, c := range []struct {
		tool, input string
		decision    session.Decision
	}{
		{"Bash", huge, session.Decision{Verb: session.AllowOnce}},
		{"Bash", `{"command":"rm *"}`, session.Decision{Verb: session.AllowSession}},
		{"Bash", `{"command":"ls"}`, session.Decision{Verb: "bypass"}},
		{"Bash", `{"command":"ls"}`, session.Decision{Verb: session.Refuse, Reason: " "}},
		{"ExitPlanMode", `{}`, session.Decision{Verb: session.AllowOnce}},
		{"AskUserQuestion", twoQuestions, session.Decision{Verb: session.AllowOnce}},
		{"AskUserQuestion", twoQuestions, replies(picks(0))},
		{"AskUserQuestion", twoQuestions, replies(picks(0, 1), picks(0))},
		{"AskUserQuestion", twoQuestions, replies(picks(2), picks(0))},
		{"AskUserQuestion", twoQuestions, replies(picks(0), picks())},
	} {
		if choice, err := Default.Decide(askedOf(t, c.tool, c.input), c.decision); err == nil {
			t.Errorf("%s takes %+v, and prints %s", c.tool, c.decision, choice.Output)
		}
	}
}
