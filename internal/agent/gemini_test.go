package agent

import (
	"testing"

	"beckon/internal/event"
)

func TestGeminiRoles(t *testing.T) {
	wantRoles(t, "gemini", map[string]Role{
		"node server.js": Stranger,
		"node --max-old-space-size=4096 /usr/bin/gemini": Interactive,
		"node /usr/bin/gemini --prompt-interactive=hi":   Interactive,
		"node /usr/bin/gemini -p hi":                     Headless,
		"node /usr/bin/gemini --prompt=hi":               Headless,
	})
}

func TestGeminiIsNotDoneAfterACancelUntilTheNextPrompt(t *testing.T) {
	transcript, stop := Named("gemini").NewTranscript(), event.Event{Kind: event.Stopped, Text: "tick"}
	transcript.Read([]byte(`{"type":"info","content":"Request cancelled."}`))
	transcript.Read([]byte(`{"type":"gemini","content":"An old reply, written again."}`))
	if news := transcript.News(); len(news) != 1 || news[0].Kind != event.Interrupted || transcript.Correct(stop).Kind != event.Noted {
		t.Errorf("the news is %+v, and a stop has kind %d", news, transcript.Correct(stop).Kind)
	}
	transcript.Correct(event.Event{Kind: event.Prompted})
	if transcript.Correct(stop).Kind != event.Stopped {
		t.Error("the next turn cannot finish")
	}
}
