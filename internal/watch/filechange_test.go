package watch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
	"beckon/internal/session"
)

func TestAChangeShowsItsPathWithinTheProjectAndItsSize(t *testing.T) {
	home := rig.ShortDir(t)
	shop := filepath.Join(home, "shop")
	if err := os.MkdirAll(filepath.Join(shop, "src"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"src/a.ts": "one\ntwo x\nthree\nfour x\n",
		"dos.txt":  "one\r\ntwo\r\n",
		"huge.txt": strings.Repeat("line\n", maxCompared),
	} {
		if err := os.WriteFile(filepath.Join(shop, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	edit := func(old, replacement string, all bool) session.FileChange {
		return session.FileChange{Edits: []session.Edit{{Old: old, New: replacement, All: all}}}
	}
	joining := session.FileChange{Edits: []session.Edit{{Old: " x", TakesLineBreak: true}}}
	write := func(content string) session.FileChange { return session.FileChange{Written: content} }
	for _, c := range []struct {
		path   string
		change session.FileChange
		want   string
	}{
		{"src/a.ts", edit("one\ntwo x\nthree", "one\na\nb\nc\nthree", false), "Edit: src/a.ts · +3 −1"},
		{"src/a.ts", edit("x", "y", false), "Edit: src/a.ts · +1 −1"},
		{"src/a.ts", edit("x", "y", true), "Edit: src/a.ts · +2 −2"},
		{"src/a.ts", edit("three\n", "", false), "Edit: src/a.ts · −1"},
		{"src/a.ts", edit("absent", "a\nb", false), "Edit: src/a.ts · +2 −1"},
		{"src/a.ts", joining, "Edit: src/a.ts · +1 −2"},
		{"dos.txt", edit("one\ntwo", "one\ntwo\nthree", false), "Edit: dos.txt · +1"},
		{"huge.txt", edit("line", "a\nb", false), "Edit: huge.txt · +2 −1"},
		{"b.ts", edit("", "a\n", false), "Edit: b.ts · new · +1"},
		{"b.ts", write("a\nb"), "Write: b.ts · new · +2"},
		{"b.ts", write(""), "Write: b.ts · new"},
		{"src/a.ts", write("one\nfive\n"), "Write: src/a.ts · overwrite · +1 −3"},
		{"huge.txt", write("a\n"), "Write: huge.txt · overwrite"},
		{"src", write("a\n"), "Write: src · overwrite"},
		{"../shop2/.env", write("a\n"), "Write: ~/shop2/.env · new · +1"},
	} {
		c.change.Path = filepath.Join(shop, c.path)
		if got := changeLine(c.change, shop, home); got != filepath.FromSlash(c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestALongPathKeepsItsEnd(t *testing.T) {
	got := shownPath("/"+strings.Repeat("é/", 200)+"a\u202e.ts", "", "")
	if !strings.HasPrefix(got, "…") || !strings.HasSuffix(got, "a.ts") {
		t.Errorf("got %q", got)
	}
}
