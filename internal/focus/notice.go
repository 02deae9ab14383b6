package focus

import (
	"context"
	"slices"
)

// FirstUseNotice is what to tell the user before Raise, when that will bring up
// macOS's prompt to allow automation of a terminal. Otherwise it is empty. It
// never brings up the prompt itself, and may take as long as Watched.
func FirstUseNotice(t Target) string {
	if !slices.ContainsFunc(terminals, func(t *terminal) bool { return t.notice != nil }) {
		return ""
	}
	ctx, sv, cancel := newSurvey(context.Background(), lookLimit)
	defer cancel()
	s, err := sv.seatOrClue(ctx, t)
	if err != nil {
		return ""
	}
	return s.notice(ctx)
}

func (s *seat) notice(ctx context.Context) string {
	if s.multiplexer == nil {
		if s.terminal.notice == nil {
			return ""
		}
		return s.terminal.notice(ctx, s)
	}
	p, err := s.pane(ctx)
	if err != nil {
		return ""
	}
	for _, c := range p.clients(ctx) {
		if outer, err := s.through(ctx, c); err == nil {
			return outer.notice(ctx)
		}
	}
	return ""
}
