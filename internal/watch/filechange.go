package watch

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"beckon/internal/session"
	"beckon/internal/text"
)

const (
	// maxCompared is the size of the largest file, before or after a change, whose changed lines are counted.
	maxCompared = 1 << 20
	// maxShownPath leaves room in a line for what follows the path.
	maxShownPath = 150
)

// describeFileChange rewords a request to edit or write a file, with what only the disk can tell.
// If the disk does not answer, the agent's own wording stands.
func (w *Watcher) describeFileChange(s *tracked, e *session.Event) {
	if e.Kind == session.Notified {
		e.Text = w.fileChangeText(e.Content, s.origin.Dir, e.Text)
	} else {
		e.Request.Text = w.fileChangeText(e.Request.Content, s.origin.Dir, e.Request.Text)
	}
}

func (w *Watcher) fileChangeText(content *session.Content, dir, agentsText string) string {
	if content == nil || content.File == nil {
		return agentsText
	}
	change := *content.File
	return resultOr(&w.calls, change.Path, agentsText, func() string {
		return changeLine(change, findProject(dir, w.home).checkout, w.home)
	})
}

// changeLine gives "Edit: src/auth.ts · +3 −1", or "Write: notes.md · new · +12".
func changeLine(change session.FileChange, checkout, home string) string {
	path := shownPath(change.Path, checkout, home)
	content, err := readSmall(change.Path, maxCompared+1)
	isNew := errors.Is(err, fs.ErrNotExist)
	isKnown := err == nil && len(content) <= maxCompared
	present := string(content)

	switch {
	case len(change.Edits) > 0 && isNew && change.Edits[0].Old == "":
		return text.Join("Edit: "+path, "new", countChanges("", change.Edits[0].New))
	case len(change.Edits) > 0:
		return text.Join("Edit: "+path, countChanges(applyEdits(present, change.Edits)))
	case isNew:
		return text.Join("Write: "+path, "new", countChanges("", change.Written))
	case isKnown:
		return text.Join("Write: "+path, "overwrite", countChanges(present, change.Written))
	}
	return text.Join("Write: "+path, "overwrite")
}

// shownPath is the path within the project. A path outside it stays whole, so that it stands out.
func shownPath(path, checkout, home string) string {
	path = filepath.Clean(path)
	if within, err := filepath.Rel(checkout, path); err == nil && filepath.IsLocal(within) {
		path = within
	} else if within, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(within) {
		path = filepath.Join("~", within)
	}
	if letters := []rune(path); len(letters) > maxShownPath {
		path = "…" + string(letters[len(letters)-maxShownPath+1:])
	}
	return text.Line(path, maxShownPath)
}

// applyEdits returns a file before and after the edits. If one does not apply, it returns the edits' own texts.
func applyEdits(present string, edits []session.Edit) (before, after string) {
	before = strings.ReplaceAll(present, "\r\n", "\n") // agents read a file that way
	after = before
	for _, edit := range edits {
		times := strings.Count(after, edit.Old)
		if !edit.All {
			times = min(times, 1)
		}
		if times == 0 || len(after)+times*len(edit.New) > maxCompared {
			return ownTexts(edits)
		}
		after = strings.Replace(after, edit.Replaced(after), edit.New, times)
	}
	return before, after
}

func ownTexts(edits []session.Edit) (before, after string) {
	for _, edit := range edits {
		before += edit.Old + "\n"
		after += edit.New + "\n"
	}
	return before, after
}

func countChanges(before, after string) string {
	before = strings.ReplaceAll(before, "\r\n", "\n")
	after = strings.ReplaceAll(after, "\r\n", "\n")
	var added, removed int
	for _, edit := range udiff.Lines(before, after) {
		added += countLines(edit.New)
		removed += countLines(before[edit.Start:edit.End])
	}
	return text.LineCounts(added, removed)
}

func countLines(s string) (count int) {
	for range strings.Lines(s) {
		count++
	}
	return count
}
