package focus

import (
	"context"

	"beckon/internal/focus/query"
	"beckon/internal/focus/terminal"
	"beckon/internal/session"
)

// TerminalsOf returns the terminals that show these sessions, in the same order.
// A session that no terminal shows is left out.
func TerminalsOf(ctx context.Context, places []session.Place) []*terminal.Host {
	ctx, cache, cancel := query.Start(ctx, query.LookLimit)
	defer cancel()
	var hosts []*terminal.Host
	for _, place := range places {
		l, err := firstLayer(ctx, cache, Target{Place: place})
		if err != nil {
			continue
		}
		if outer, ok := l.outermost(ctx); ok {
			hosts = append(hosts, outer.Host)
		}
	}
	return hosts
}
