package agent

import (
	"path/filepath"
	"testing"

	"beckon/internal/session"
)

const copilotDialog = `{"type":"hook.start","data":{"hookType":"notification","input":` +
	`{"notificationType":"permission_prompt","message":"Edit file: a.go"}}}`

// copilotNews returns the events of that kind in these lines.
func copilotNews(transcript *Transcript, kind session.Kind, lines ...string) (events []session.Event) {
	for _, line := range lines {
		transcript.Read([]byte(line))
	}
	for _, e := range transcript.News() {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

// The line that requests the permission is missing, as it is when it is too long to read.
func TestCopilotsEditOfALargeFileIsKnownByItsPath(t *testing.T) {
	asked := copilotNews(Named("copilot").NewTranscript(), session.Asked,
		`{"type":"tool.execution_start","data":{"toolCallId":"1","toolName":"view","arguments":{"path":"b.go"}}}`,
		`{"type":"tool.execution_start","data":{"toolCallId":"2","toolName":"edit",`+
			`"arguments":{"path":"a.go","old_str":"x","new_str":"y"}}}`,
		copilotDialog)
	if len(asked) != 1 || asked[0].Request.Content.File.Edits[0] != (session.Edit{Old: "x", New: "y"}) {
		t.Errorf("got %+v", asked)
	}
}

func TestCopilotsDialogForAnUnknownCallOpensAndCloses(t *testing.T) {
	transcript := Named("copilot").NewTranscript()
	asked := copilotNews(transcript, session.Asked, copilotDialog)
	settled := copilotNews(transcript, session.Settled, `{"type":"permission.completed","data":{"toolCallId":"1"}}`)
	if len(asked) != 1 || asked[0].Request.Text != "Edit file: a.go" ||
		len(settled) != 1 || settled[0].Request.Key != asked[0].Request.Key {
		t.Errorf("asked %+v, settled %+v", asked, settled)
	}
}

func TestCopilotsHookTellsOfAWaitThatItsTranscriptWillNot(t *testing.T) {
	copilot := Named("copilot")
	e, err := copilot.Translate(
		[]byte(`{"hook_event_name":"Notification","sessionId":"s","notification_type":"permission_prompt"}`),
		map[string]string{"COPILOT_HOOK_DIR": filepath.Join("home", "hooks")})
	if want := filepath.Join("home", "session-state", "s", "events.jsonl"); err != nil || e.Origin.Transcript != want {
		t.Fatalf("got %+v, %v", e, err)
	}
	transcript := copilot.NewTranscript()
	transcript.Read([]byte(copilotDialog))
	if transcript.Correct(e).Kind != session.Seen {
		t.Error("the wait is told twice")
	}
	transcript.Past()
	if transcript.Correct(e).Kind != session.Notified {
		t.Error("a wait that is the first thing heard of its session is lost")
	}
}
