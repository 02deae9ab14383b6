package query

import (
	"context"
	"os/exec"
)

// Command prepares a program as Run does, for a caller that has its own time limit.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	return command(ctx, nil, program, args...)
}
