package focus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
)

var wezTerm = &terminal{
	name:      "WezTerm",
	matches:   named("wezterm-gui"),
	inspect:   inspectWezTerm,
	selectTab: selectWezTermPane,
	tabFix: func(ctx context.Context, s *seat) string {
		if _, err := wezTermPaneOf(ctx, s); err != nil {
			return "Use WezTerm 20230326 or later, with its `wezterm` command beside `wezterm-gui`."
		}
		return ""
	},
}

type wezTermPane struct {
	ID  int    `json:"pane_id"`
	TTY string `json:"tty_name"` // empty on Windows
}

type wezTermClient struct {
	PID     int  `json:"pid"`
	Focused *int `json:"focused_pane_id"`
}

func wezTermCLI(ctx context.Context, s *seat, args ...string) ([]byte, error) {
	program, err := findProgram(s.host, "wezterm")
	vars := s.env.pairs("WEZTERM_UNIX_SOCKET")
	if err != nil || len(vars) == 0 {
		return nil, errors.Join(errNoControl, err)
	}
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	return run(ctx, vars, program, append([]string{"cli", "--no-auto-start"}, args...)...)
}

func wezTermList[T any](ctx context.Context, s *seat, subcommand string) ([]T, error) {
	return once(s.survey, s.env["WEZTERM_UNIX_SOCKET"], func() (list []T, err error) {
		out, err := wezTermCLI(ctx, s, subcommand, "--format", "json")
		if err == nil {
			err = json.Unmarshal(out, &list)
		}
		return list, err
	})
}

func wezTermPaneOf(ctx context.Context, s *seat) (wezTermPane, error) {
	panes, err := wezTermList[wezTermPane](ctx, s, "list")
	if err != nil {
		return wezTermPane{}, err
	}
	p, ok := find(panes, func(p wezTermPane) bool {
		if p.TTY != "" {
			return p.TTY == s.tab.TTY
		}
		return strconv.Itoa(p.ID) == s.env["WEZTERM_PANE"]
	})
	if !ok {
		return p, fmt.Errorf("%w: the socket is another WezTerm's", errNoControl)
	}
	return p, nil
}

func inspectWezTerm(ctx context.Context, s *seat) (tabState, error) {
	p, err := wezTermPaneOf(ctx, s)
	if err != nil {
		return tabState{}, err
	}
	clients, err := wezTermList[wezTermClient](ctx, s, "list-clients")
	gui, _ := find(clients, func(c wezTermClient) bool { return c.PID == s.host.PID })
	return tabState{latest: gui.Focused != nil && *gui.Focused == p.ID}, err
}

func selectWezTermPane(ctx context.Context, s *seat) error {
	p, err := wezTermPaneOf(ctx, s)
	if err == nil {
		_, err = wezTermCLI(ctx, s, "activate-pane", "--pane-id", strconv.Itoa(p.ID))
	}
	return err
}
