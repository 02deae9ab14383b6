package page

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

func TestReadFileReadsOnlyTextOfAModestSize(t *testing.T) {
	dir := rig.ShortDir(t)
	files := map[string]string{"text": "a\n", "binary": "a\x00", "large": strings.Repeat("a", maxFile+1)}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]File{
		filepath.Join(dir, "text"):       {Text: "a\n"},
		filepath.Join(dir, "no", "such"): {Missing: true},
		filepath.Join(dir, "binary"):     {Unknown: "is binary or UTF-16"},
		filepath.Join(dir, "large"):      {Unknown: "is larger than 1 MiB"},
		dir:                              {Unknown: "is not a regular file"},
		"text":                           {Unknown: "is not named by a full path on this machine"},
		"//127.0.0.1/share/text":         {Unknown: "is not named by a full path on this machine"},
	} {
		got := ReadFile(path)
		got.Target = "" // the scratch folder may be behind a link
		if got != want {
			t.Errorf("ReadFile(%q) = %+v, want %+v", path, got, want)
		}
	}
}
