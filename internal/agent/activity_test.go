package agent

import (
	"encoding/json"
	"path/filepath"
	"testing"
)

func TestAHookTellsWhatItsToolDoes(t *testing.T) {
	dir, _ := filepath.Abs("/src/shop")
	inside := filepath.Join("src", "auth.ts")
	outside := filepath.Join(filepath.Dir(dir), "notes.md")
	type input = map[string]any
	for _, c := range []struct {
		agent, event, tool string
		input              input
		want               string
	}{
		{"claude", "PermissionRequest", "Bash", input{"command": "make\n\u202etest"}, "Running make test"},
		{"claude", "PostToolUse", "Bash", input{"command": "make", "description": "Build"}, "Ran make"},
		{"claude", "PostToolUse", "Edit", input{"file_path": filepath.Join(dir, inside)}, "Edited " + inside},
		{"claude", "PostToolUse", "Read", input{"file_path": outside}, "Read " + outside},
		{"claude", "PostToolUse", "Grep", input{"pattern": "TODO"}, "Searched for TODO"},
		{"claude", "PostToolUse", "mcp__db__query", input{"query": "select 1"}, "Used query (db)"},
		{"claude", "PostToolUse", "Bash", input{"command": 7}, "Used Bash"},
		{"claude", "UserPromptSubmit", "", nil, ""},
		{"codex", "PostToolUse", "apply_patch", input{"command": "*** Begin Patch"}, "Edited files"},
		{"gemini", "AfterTool", "run_shell_command", input{"command": "ls"}, "Ran ls"},
	} {
		fields := input{"hook_event_name": c.event, "cwd": dir, "tool_name": c.tool, "tool_input": c.input}
		payload, _ := json.Marshal(fields)
		if e, _ := Named(c.agent).Translate(payload, nil); e.Activity != c.want {
			t.Errorf("%s gives %q, want %q", payload, e.Activity, c.want)
		}
	}
}

func TestTheTranscriptTellsWhichCallRunsNow(t *testing.T) {
	call := func(command string) string {
		return `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","id":"` + command +
			`","input":{"command":"` + command + `"}}]}}`
	}
	result := func(id, more string) string {
		return `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"` + id + `"` + more + `}]}}`
	}
	transcript := Default.NewTranscript()
	for _, step := range []struct{ line, want string }{
		{`{"type":"user","promptId":"a","turnPromptId":"a"}`, "Thinking"},
		{call("make"), "Running make"},
		{call("ls"), "Running ls"},
		{result("ls", ""), "Running make"},
		{`{"type":"ai-title","aiTitle":"Build it"}`, ""},
		{result("make", ""), "Ran make"},
		{call("rm"), "Running rm"},
		{result("rm", `,"is_error":true`), "Thinking"},
	} {
		transcript.Read([]byte(step.line))
		got := ""
		for _, e := range transcript.News() {
			got += e.Activity
		}
		if got != step.want {
			t.Errorf("after %s, the activity is %q, want %q", step.line, got, step.want)
		}
	}
}
