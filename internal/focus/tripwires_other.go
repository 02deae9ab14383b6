//go:build !linux

package focus

import "context"

// tripwires cannot be set here: no other system tells an ordinary program when a file is used.
type tripwires struct{}

func newTripwires(context.Context, func()) *tripwires { return &tripwires{} }

func (*tripwires) onStart(string) bool  { return false }
func (*tripwires) onChange(string) bool { return false }
func (*tripwires) onInput(string) bool  { return false }
