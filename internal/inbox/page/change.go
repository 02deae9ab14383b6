package page

import (
	"fmt"
	"strings"

	"beckon/internal/inbox/styled"
	"beckon/internal/session"
)

// maxEdited bounds a file after its edits, since one that replaces every match can multiply it.
const maxEdited = 2 * maxFile

// change adds an edit or a write: against the present file where that is known, and else by itself.
func (b *builder) change(change *session.FileChange) {
	b.exact("File", change.Path, styled.Bold)
	b.exact("Links to", b.File.Target, styled.Bold|styled.Amber)
	if len(change.Edits) == 0 {
		b.write(change.Written)
	} else {
		b.edits(change.Edits)
	}
}

func (b *builder) write(written string) {
	present := b.File.Text
	switch {
	case b.File.Unknown != "":
		b.note("The file " + b.File.Unknown + ". This replaces all that it holds.")
	case b.File.Missing:
		b.note("This is a new file.")
	case allCRLF(present) && allCRLF(written):
		b.note("The lines end in CR LF, before and after.")
		present = withoutCR(present)
		written = withoutCR(written)
	case allCRLF(present) && !strings.Contains(written, "\r"):
		b.note("The file's lines end in CR LF, and the new ones in LF alone.")
		present = withoutCR(present)
	}
	switch written {
	case "":
		b.note("The file will be empty.")
	case present:
		b.note("The text stays the same.")
	}
	b.diff(present, written, inFile)
}

func (b *builder) edits(edits []session.Edit) {
	present := withoutCR(b.File.Text) // the agent matches every line as if it ended in LF
	edited, problem := apply(present, edits)
	switch {
	case b.File.Unknown != "":
		problem = "The file " + b.File.Unknown
	case b.File.Missing && problem != "":
		problem = "The file does not exist"
	}
	if problem != "" {
		b.note(problem + ", so this is shown without the lines around it.")
		b.bareEdits(edits)
		return
	}
	switch {
	case b.File.Missing:
		b.note("This is a new file.")
	case edited == present:
		b.note("The text stays the same.")
	case allCRLF(b.File.Text):
		b.note("The file's lines end in CR LF.")
	case present != b.File.Text:
		b.note("Some of the file's lines end in CR LF, which is not shown.")
	}
	b.diff(present, edited, inFile)
}

// apply returns the text after the edits, or else the start of a sentence that says why it cannot be known.
func apply(text string, edits []session.Edit) (edited, problem string) {
	for _, edit := range edits {
		matches := strings.Count(text, edit.Old)
		switch {
		case edit.Old == "" && text != "":
			return "", "The edit expects an empty file"
		case matches == 0:
			return "", "The text to replace is not in the file"
		case matches > 1 && !edit.All:
			return "", fmt.Sprintf("The text to replace is in the file %d times", matches)
		case len(text)+matches*(len(edit.New)-len(edit.Old)) > maxEdited:
			return "", "The file would grow too large to compare"
		}
		text = strings.ReplaceAll(text, edit.Replaced(text), edit.New)
	}
	return text, ""
}

func (b *builder) bareEdits(edits []session.Edit) {
	for i, edit := range edits {
		if len(edits) > 1 {
			b.note(fmt.Sprintf("Edit %d of %d:", i+1, len(edits)))
		}
		if edit.All {
			b.note("This replaces every match.")
		}
		if edit.TakesLineBreak {
			b.note("If a line break follows this text, it is removed too.")
		}
		if edit.Old == edit.New {
			b.exact("Stays", edit.Old, styled.Plain)
		}
		b.diff(edit.Old+"\n", edit.New+"\n", byItself)
	}
}

func allCRLF(text string) bool {
	count := strings.Count(text, "\r\n")
	return count > 0 && count == strings.Count(text, "\n")
}

func withoutCR(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
