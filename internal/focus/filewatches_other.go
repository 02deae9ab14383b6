//go:build !linux

package focus

import "context"

// fileWatches cannot be set here: no other system tells an ordinary program when a file is used.
type fileWatches struct{}

func newFileWatches(context.Context, func()) *fileWatches { return &fileWatches{} }

func (*fileWatches) onStart(string) bool  { return false }
func (*fileWatches) onChange(string) bool { return false }
func (*fileWatches) onInput(string) bool  { return false }
