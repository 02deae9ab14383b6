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

// outermost walks out through each multiplexer's best client, and returns the terminal at the end.
func (l layer) outermost(ctx context.Context) (layer, bool) {
	if l.Multiplexer == nil {
		return l, true
	}
	pane, err := l.Pane(ctx)
	if err != nil {
		return layer{}, false
	}
	outer, ok := l.throughBestClient(ctx, pane)
	if !ok {
		return layer{}, false
	}
	return outer.outermost(ctx)
}
