package focus

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"beckon/internal/proc"
)

// Clue is what was in front at one moment. The zero Clue says nothing. The
// fields are exported to be stored, not to be read.
type Clue struct {
	Window string       `json:"window,omitempty"`
	Owner  proc.Process `json:"owner,omitzero"` // of the window, whose id may be reused
	Pane   proc.Process `json:"pane,omitzero"`  // the first process of the tab or pane, if it could be told
	At     int64        `json:"at,omitempty"`   // Unix time
}

// Front notes the terminal that is in front. Call it when the user submits a prompt.
func Front(ctx context.Context) Clue { return Place{}.Front(ctx) }

// Front is the package's Front on the desktop of this place, which it finds
// even when the app was started without the desktop's variables.
func (p Place) Front(ctx context.Context) Clue {
	ctx, sv, cancel := newSurvey(ctx, lookLimit)
	defer cancel()
	d := sv.desktop(ctx, p.env)
	clue := Clue{At: time.Now().Unix()}
	tabs := sv.tabs()
	if front, ok := frontWindow(sv.windows(ctx, d)); ok {
		owner, err := proc.Lookup(front.pid)
		hasTabs := slices.ContainsFunc(tabs, func(tab proc.Info) bool { return tab.Parent == owner.PID })
		if err != nil || !hasTabs && terminalOf(owner, Locate(owner.PID, nil).env) == nil {
			return Clue{} // the prompt did not come from the keyboard
		}
		clue.Window, clue.Owner = front.id, owner.Process
	} else if _, blind := d.(blindDesktop); !blind {
		return Clue{}
	}
	clue.Pane = sv.frontPane(ctx, tabs, clue)
	if clue.Window == "" && clue.Pane.PID == 0 {
		return Clue{}
	}
	return clue
}

// tabs lists the first process of every tty, except where a multiplexer's
// client runs: there the user types into a pane, which has a tty of its own.
func (sv *survey) tabs() []proc.Info {
	ttyOf, relays := map[int]string{}, map[string]bool{}
	for _, p := range sv.processes() {
		ttyOf[p.PID] = p.TTY
		relays[p.TTY] = relays[p.TTY] || multiplexerOf(p, nil) != nil
	}
	return slices.DeleteFunc(slices.Clone(sv.processes()), func(p proc.Info) bool {
		return p.TTY == "" || p.TTY == ttyOf[p.Parent] || relays[p.TTY]
	})
}

// frontPane returns the one tab that is watched, or else the one that was just
// typed into. When several qualify it returns none.
func (sv *survey) frontPane(ctx context.Context, tabs []proc.Info, clue Clue) proc.Process {
	var watched, typed []proc.Process
	for _, tab := range tabs {
		s, err := sv.seat(ctx, Target{Place: Locate(tab.PID, nil)})
		if err != nil || s.tab != tab {
			continue
		}
		if s.watched(ctx) {
			watched = append(watched, tab.Process)
		}
		_, inWindow := find(s.line, func(p proc.Info) bool { return p.Process == clue.Owner })
		if (inWindow || clue.Window == "" || s.multiplexer != nil) && justTyped(tab.TTY) {
			typed = append(typed, tab.Process)
		}
	}
	for _, found := range [][]proc.Process{watched, typed} {
		if len(found) == 1 {
			return found[0]
		}
	}
	return proc.Process{}
}

// among returns the clue's window, if it is one of these and still its owner's.
func (c Clue) among(windows []window) (window, bool) {
	w, ok := find(windows, func(w window) bool { return w.id == c.Window && w.pid == c.Owner.PID })
	return w, ok && c.Owner.Alive()
}

// fits reports whether the prompt can have been typed through this client.
func (c Clue) fits(through client) bool {
	const hookDelay = 5 // seconds from the key to the clue, at most
	return through.attached.Unix() <= c.At && (through.typed.IsZero() || through.typed.Unix() >= c.At-hookDelay)
}

// seatOrClue is seat, but gives a session with no place the pane of its clue.
func (sv *survey) seatOrClue(ctx context.Context, t Target) (*seat, error) {
	if pane := t.Clue.Pane; t.Place.IsZero() && pane.PID != 0 {
		if !pane.Alive() {
			return nil, &Unreachable{Reason: reasonClosed}
		}
		if t.Remote || sv.onlyTabWorkingIn(t.Dir, pane) {
			t.Place = Locate(pane.PID, nil)
		}
	}
	return sv.seat(ctx, t)
}

// onlyTabWorkingIn reports whether that pane, and no other, runs a program in
// dir. A shell that waits at its prompt there does not count as another.
func (sv *survey) onlyTabWorkingIn(dir string, pane proc.Process) bool {
	own, err := proc.Lookup(pane.PID)
	if err != nil || !filepath.IsAbs(dir) {
		return false
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return false
	}
	ttys, _ := once(sv, "ttys by folder", func() (map[string][]string, error) {
		ttys := map[string][]string{}
		for _, p := range sv.processes() {
			if p.TTY == "" || isShell(p, nil) || multiplexerOf(p, nil) != nil || terminalOf(p, nil) != nil {
				continue
			}
			if cwd, err := proc.Cwd(p.PID); err == nil && !slices.Contains(ttys[cwd], p.TTY) {
				ttys[cwd] = append(ttys[cwd], p.TTY)
			}
		}
		return ttys, nil
	})
	return slices.Equal(ttys[dir], []string{own.TTY})
}

var isShell = named("sh", "bash", "dash", "zsh", "fish", "ksh", "tcsh", "nu", "pwsh", "login")

// raiseClue raises the clue's window, whatever tab it shows.
func (sv *survey) raiseClue(ctx context.Context, c Clue) error {
	if c.Window == "" {
		return &Unreachable{Reason: "Beckon has not seen which window you type its prompts in"}
	}
	d := sv.desktop(ctx, Locate(c.Owner.PID, nil).env)
	w, ok := c.among(sv.windows(ctx, d))
	if !ok {
		return &Unreachable{Reason: reasonClosed}
	}
	return raiseWindow(ctx, d, w)
}
