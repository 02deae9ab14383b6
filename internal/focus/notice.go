package focus

import (
	"context"

	"beckon/internal/focus/query"
	"beckon/internal/focus/terminal"
)

// FirstUseNotice is what to tell the user before Raise, when that will make the system ask for permission
// to control a terminal. Otherwise it is empty. It never brings up that prompt, and may take as long as Watched.
func FirstUseNotice(t Target) string {
	if !terminal.AnyHasNotice() {
		return ""
	}
	ctx, cache, cancel := query.Start(context.Background(), query.LookLimit)
	defer cancel()
	l, err := layerOf(ctx, cache, t)
	if err != nil {
		return ""
	}
	return l.notice(ctx)
}

func (l layer) notice(ctx context.Context) string {
	outer, ok := l.outermost(ctx)
	if !ok || outer.Terminal.Notice == nil {
		return ""
	}
	return outer.Terminal.Notice(ctx, outer.Host)
}
