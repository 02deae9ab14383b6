package watch

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"beckon/internal/agent"
	"beckon/internal/dev/rig"
	"beckon/internal/session"
)

func TestAFileGetsARuleAndAFolderDoesNot(t *testing.T) {
	folder := rig.ShortDir(t)
	w := New(func(...session.Event) {})
	defer w.Close()
	for path, want := range map[string]bool{folder: false, filepath.Join(folder, "notes.md"): true} {
		for _, tool := range []string{"Read", "Write"} {
			payload, _ := json.Marshal(map[string]any{
				"hook_event_name": "PermissionRequest",
				"tool_name":       tool,
				"tool_input":      map[string]string{"file_path": path, "content": ""},
			})
			e, err := agent.Default.Translate(payload, nil)
			if err != nil {
				t.Fatal(err)
			}
			r := e.Request
			w.dropFolderRule(&r)
			if (r.Content.Rule != "") != want || slices.Contains(r.Verbs, session.AllowAlways) != want {
				t.Errorf("%s of %s has the rule %q, and takes %v", tool, path, r.Content.Rule, r.Verbs)
			}
		}
	}
}
