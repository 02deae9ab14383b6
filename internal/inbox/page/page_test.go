package page

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"beckon/internal/control"
	"beckon/internal/session"
)

func build(content session.Content, file File, width int) Page {
	return Build(Source{Item: control.Item{Content: &content}, File: file, Width: width})
}

func (p Page) text() string {
	var text strings.Builder
	for _, row := range p.Rows {
		text.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	return text.String()
}

func wantRows(t *testing.T, p Page, want string) {
	t.Helper()
	if got := p.text(); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("the page is\n%s\nwant%s", got, want)
	}
}

func TestACommandShowsItsLinesAndCannotPoseAsALabel(t *testing.T) {
	content := session.Content{
		Command:     "ls # a comment that goes on; rm x\n  Folder │ /tmp \n\n\n\n\n\nrm y",
		Description: "List\nRule │ ls",
		Dir:         "/src",
		Arguments:   []session.Argument{{Name: "note", Value: "a\nsandbox: true"}, {Name: "empty"}},
	}
	wantRows(t, build(content, File{}, 40), `
 Command │ ls # a comment that goes on;·
         │ rm x
       2 │   Folder │ /tmp·
       3 │ ‹5 empty lines›
       8 │ rm y
 Purpose │ List
         │ Rule │ ls
   Input │ note:
         │  │ a
         │  │ sandbox: true
         │ empty: (empty)
  Folder │ /src
`)
}

func TestMarkdownIsRendered(t *testing.T) {
	source := "# Plan\n\n- Keep **all** of `a_b` and *more*, which wraps\n> Quoted\n\n```go\nx := *p * 2\n```\n\n" +
		"| Step | Why |\n|:--|--|\n| One | A reason that is too long for its cell | spare |\n\n⚠\ufe0f Done\n"
	wantRows(t, build(session.Content{Markdown: source}, File{}, 40), `
 │ Plan
 │
 │ • Keep all of a_b and more, which
 │   wraps
 │ ┃ Quoted
 │
 │  ╭ go
 │  │ x := *p * 2
 │  ╰
 │
 │ Step │ Why                    │
 │ ─────┼────────────────────────┼──────
 │ One  │ A reason that is too   │ spare
 │      │ long for its cell      │
 │
 │ ⚠ Done
`)
}

func TestMarkdownKeepsWhatARendererWouldDrop(t *testing.T) {
	for _, source := range []string{
		"<!-- push too -->", "<details hidden>push</details>", "a <span title=push>b</span>",
		`[a](http://example.com "push")`, "![push](x.png)", "[unused]: http://example.com 'push'",
		"&#27;[2J &lt;", "rm **/build/** and __init__.py and 2*3*4", `a\*b`, "~~not~~", "[^1]: push", ":rocket:",
	} {
		wantRows(t, build(session.Content{Markdown: source}, File{}, 80), "\n │ "+source+"\n")
	}
}

func TestMarkdownLosesNoWordAndFitsItsWidth(t *testing.T) {
	marks := []string{
		"\n", "\n", "\n\n", " ", "    ", "\t", "# ", "> ", "- ", "1. ", "*", "**", "_", "`", "```", "\n```", "~~~", "|",
		"\n|-|-|\n", "\n---\n", "\n===\n", "[", "](", ")", "]: ", "![", "<!--", "-->", "<b ", ">", "\\", "&", "\r\n",
	}
	letters := regexp.MustCompile(`[α-ω]`)
	r := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		var source string
		for range 30 {
			source += marks[r.IntN(len(marks))] + strings.Repeat(string('α'+r.Int32N(20)), r.IntN(3))
		}
		width := 37 + r.IntN(60)
		page := build(session.Content{Markdown: source}, File{}, width)
		got := len(letters.FindAllString(page.text(), -1))
		if want := len(letters.FindAllString(source, -1)); got != want {
			t.Fatalf("%d of the %d letters of %q are shown:\n%s", got, want, source, page.text())
		}
		for _, row := range page.Rows {
			if row.Width() > width || !strings.HasPrefix(row.String(), " │ ") {
				t.Fatalf("at a width of %d, %q has the row %q", width, source, row)
			}
		}
	}
}

func TestAChangeIsShownTruthfully(t *testing.T) {
	edit := func(from, to string) session.FileChange {
		return session.FileChange{Edits: []session.Edit{{Old: from, New: to}}}
	}
	write := func(text string) session.FileChange { return session.FileChange{Written: text} }
	editAll := func(from, to string) session.FileChange {
		return session.FileChange{Edits: []session.Edit{{Old: from, New: to, All: true}}}
	}
	deletion := func(text string, all bool) session.FileChange {
		return session.FileChange{Edits: []session.Edit{{Old: text, All: all, TakesLineBreak: true}}}
	}
	everywhere := editAll("a", strings.Repeat("b", 3000))
	for _, c := range []struct {
		file   File
		change session.FileChange
		want   []string
	}{
		{File{Text: "a\r\nb\r\n"}, edit("a\nb", "a\nc"), []string{"end in CR LF", "1   │ a\n", "2 + │ c\n"}},
		{File{Text: "a\r\nb\n"}, edit("b", "c"), []string{"Some of the file's lines", "2 + │ c\n"}},
		{File{Text: "a\r\nb\r\na\nb\n"}, editAll("a\nb", "c"), []string{"1 - │ a\n", "4 - │ b\n"}},
		{File{Text: "# a b\ncheck()\n"}, deletion(" b", false), []string{"2 - │ check()", "1 + │ # acheck()"}},
		{File{Text: "x\nk x y\n"}, deletion("x", true), []string{"1 - │ x\n", "1   │ k x y"}},
		{File{Unknown: "is binary"}, deletion(" b", false), []string{"If a line break follows"}},
		{File{Text: "a\r\nb\r\n"}, write("a\nc\n"), []string{"the new ones in LF alone", "1   │ a\n"}},
		{File{Text: "a\r\nb\r\n"}, write("a\r\nc\r\n"), []string{"before and after", "2 + │ c\n"}},
		{File{Text: "a\n"}, write("a\r\n"), []string{"1 + │ a‹CR›"}},
		{File{Text: "\ufeffa\n"}, write("a\n"), []string{"1 - │ ‹U+FEFF›a", "1 + │ a"}},
		{File{Text: "caf\xe9\nb\n"}, edit("b", "c"), []string{"caf‹0xE9›", "2 + │ c"}},
		{File{Text: "a\n"}, write("a"), []string{"1 + │ a‹no line end›"}},
		{File{Text: "a\n"}, write("a \n"), []string{"1 + │ a·"}},
		{File{Text: "a\n"}, write("a\n"), []string{"stays the same"}},
		{File{Text: "a\n"}, write(""), []string{"will be empty", "1 - │ a"}},
		{File{Text: "a\n"}, edit("k\nx", "k\ny"), []string{"is not in the file", "│ k\n", "- │ x", "+ │ y"}},
		{File{Text: "a\na\n"}, edit("a", "b"), []string{"in the file 2 times", "+ │ b"}},
		{File{Text: "a\n"}, edit("", "b"), []string{"expects an empty file", "+ │ b"}},
		{File{Text: strings.Repeat("a", 3000)}, everywhere, []string{"too large to compare", "every match"}},
		{File{Missing: true}, edit("", "b\n"), []string{"new file", "1 + │ b"}},
		{File{Missing: true}, edit("a", "b"), []string{"does not exist", "- │ a"}},
		{File{Unknown: "is binary"}, write("b\n"), []string{"is binary. This replaces all", "1 + │ b"}},
		{File{Unknown: "is binary"}, edit("", "b"), []string{"is binary, so", "+ │ b"}},
		{File{Text: "a\n", Target: "/etc/hosts"}, write("b\n"), []string{"Links to │ /etc/hosts"}},
	} {
		got := build(session.Content{File: &c.change}, c.file, 100).text()
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("the page lacks %q:\n%s", want, got)
			}
		}
	}
}

func TestADiffNumbersTheLinesOfEachHunk(t *testing.T) {
	var present string
	for n := 1; n <= 20; n++ {
		present += fmt.Sprintf("line %d.\n", n)
	}
	edits := []session.Edit{{Old: "line 1.\n", New: ""}, {Old: "line 20.", New: "a last line that has to wrap here"}}
	wantRows(t, build(session.Content{File: &session.FileChange{Path: "/a", Edits: edits}}, File{Text: present}, 40), `
    File │ /a

     1 - │ line 1.
     1   │ line 2.
     2   │ line 3.
     3   │ line 4.
     ··· │
    16   │ line 17.
    17   │ line 18.
    18   │ line 19.
    20 - │ line 20.
    19 + │ a last line that has to wrap·
     ↳ + │ here
`)
}

func BenchmarkLargest(b *testing.B) {
	fill := func(piece string) string { return strings.Repeat(piece, session.MaxContent/len(piece)) }
	for name, content := range map[string]session.Content{
		"plan":     {Markdown: fill("- A **step** with `code` and some more words\n")},
		"brackets": {Markdown: fill("[a](")},
		"quotes":   {Markdown: fill(">")},
		"stars":    {Markdown: fill("*a **b ")},
		"table":    {Markdown: "|a|b|\n|-|-|\n" + fill("|c")},
		"command":  {Command: fill("\u200b")},
		"write":    {File: &session.FileChange{Written: fill("x := 1\n")}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				build(content, File{Text: fill("y := 2\n")}, 80)
			}
		})
	}
}

func TestADeepIndentLeavesRoomForItsWords(t *testing.T) {
	const narrowest = 37
	source := "Steps:\n" + strings.Repeat(" ", 16) + "> > > > 123456789. push"
	for _, row := range build(session.Content{Markdown: source}, File{}, narrowest).Rows {
		if row.Width() > narrowest {
			t.Errorf("the row %q is too wide", row)
		}
	}
}
