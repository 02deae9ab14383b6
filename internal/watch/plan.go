package watch

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"beckon/internal/agent"
	"beckon/internal/session"
)

// PlanHasChanged reports whether a plan's file holds other words than its request does. It reads the disk.
func PlanHasChanged(r session.Request) bool {
	path := agent.PlanFile(r)
	if path == "" {
		return false
	}
	plan, err := readSmall(path, session.MaxContent+1)
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if err != nil || len(plan) > session.MaxContent {
		return true
	}
	return !slices.Equal(strings.Fields(string(plan)), strings.Fields(r.Content.Markdown))
}
