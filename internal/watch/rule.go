package watch

import (
	"os"
	"slices"

	"beckon/internal/session"
)

// dropFolderRule takes away a request's rule if it names a folder, because it would cover all that is in there.
// It also does so if the disk does not answer.
func (w *Watcher) dropFolderRule(r *session.Request) {
	if r.Content == nil || r.Content.RulePath == "" {
		return
	}
	path := r.Content.RulePath
	mayBeFolder := resultOr(&w.calls, path, true, func() bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	})
	if !mayBeFolder {
		return
	}
	r.Content.Rule = ""
	r.Verbs = slices.DeleteFunc(r.Verbs, func(verb session.Verb) bool {
		return verb == session.AllowSession || verb == session.AllowAlways
	})
}
