package focus

import "context"

var warp = &terminal{
	name:    "Warp",
	matches: inBundle("Warp.app", "WarpPreview.app"),
	selectTab: func(ctx context.Context, s *seat) error {
		link := s.env["WARP_FOCUS_URL"]
		if !isWarpFocusURL(link) {
			return errNoControl
		}
		_, err := run(ctx, nil, "/usr/bin/open", link)
		return err
	},
	tabFix: func(_ context.Context, s *seat) string {
		if isWarpFocusURL(s.env["WARP_FOCUS_URL"]) {
			return ""
		}
		return "Update Warp to a version that sets WARP_FOCUS_URL, and start the session in a new tab."
	},
}
