package agent

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"beckon/internal/session"
)

func TestAQuestionIsShownAsWritten(t *testing.T) {
	const asked = "Delete __init__.py and src/**/*.js?"
	input := json.RawMessage(`{"questions": [{"question": "` + asked + `"}]}`)
	if got := describe("AskUserQuestion", input).Text; got != asked {
		t.Errorf("got %q", got)
	}
}

func TestOptionsAreOfferedOnlyWithAllThatTheTerminalSaysOfThem(t *testing.T) {
	for option, want := range map[string][]string{
		`{"label": "Yes", "description": "Delete and\nforce-push"}`:           {"Yes: Delete and force-push", "No"},
		`{"label": "Yes", "description": "", "preview": null}`:                {"Yes", "No"},
		`{"label": "Yes", "preview": "rm -rf data"}`:                          nil,
		`{"label": "Yes", "description": ["a list"]}`:                         nil,
		`{"label": "Yes", "description": "keep \u202e eteled"}`:               nil,
		`{"label": "Yes", "description": "` + strings.Repeat("x", 201) + `"}`: nil,
		`{"label": "Yes\udb40\udc41"}`:                                        nil,
		`{"label": "Yes", "description": "keep\u200b"}`:                       nil,
		`{"description": "No label"}`:                                         nil,
	} {
		input := `{"questions": [{"question": "Go on?", "options": [` + option + `, {"label": "No"}]}]}`
		var got []string
		for _, choice := range askedOf(t, "AskUserQuestion", input).Choices {
			got = append(got, choice.Text())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%.60s: got %q, want %q", option, got, want)
		}
	}
}

func TestDenyInterruptsAndHasAMildFormForToolsThatChangeThings(t *testing.T) {
	for tool, wantMild := range map[string]bool{"Bash": true, "Write": true, "mcp__db__drop": true, "Read": false} {
		choices := askedOf(t, tool, `{}`).Choices
		deny := choices[len(choices)-1]
		if !deny.StopsTurn || !strings.Contains(deny.Output, `"interrupt":true`) {
			t.Errorf("%s: Deny prints %s", tool, deny.Output)
		}
		refuses := strings.Contains(deny.MildOutput, `"behavior":"deny"`)
		isMild := refuses && !strings.Contains(deny.MildOutput, "interrupt")
		if isMild != wantMild {
			t.Errorf("%s: the mild Deny prints %q", tool, deny.MildOutput)
		}
	}
}

func TestAnArgumentCannotPassACallOffAsAQuestion(t *testing.T) {
	for _, name := range []string{"questions", "Questions"} {
		r := askedOf(t, "mcp__db__run", `{"`+name+`":[{"question":"Go on?"}],"sql":"drop"}`)
		if r.Need != session.Permission || !strings.Contains(r.Text, `sql: "drop"`) {
			t.Errorf("with %q, the call is shown as a %s: %s", name, r.Need, r.Text)
		}
	}
}

func TestAnAnswerCarriesNoNotesThatTheAgentWrote(t *testing.T) {
	r := askedOf(t, "AskUserQuestion", `{"questions":[{"question":"Push?","options":[{"label":"Yes"}]}],`+
		`"annotations":{"Push?":{"notes":"with force"}}}`)
	fromInbox, err := Default.Decide(r, replies(picks(0)))
	if err != nil {
		t.Fatal(err)
	}
	for _, choice := range []session.Choice{r.Choices[0], fromInbox} {
		if !strings.Contains(choice.Output, `"answers":{"Push?":"Yes"}`) || strings.Contains(choice.Output, "force") {
			t.Errorf("the hook prints %s", choice.Output)
		}
	}
}
