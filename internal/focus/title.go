package focus

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"syscall"
	"time"
	"unicode"
)

// A titler sets a tab's title for a moment.
type titler interface {
	set(title string)
	// restore puts the old title back. was is what the window showed, if known.
	restore(was string)
}

// withTitle gives the seat's tab a title that nothing else has, until look has
// seen it or time is up. Look returns the title that was there before, if it knows.
func (s *seat) withTitle(ctx context.Context, look func(mark string) (was string, found bool)) (found bool) {
	if s.terminal.editor {
		return false
	}
	retitle := s.terminal.retitle
	if retitle == nil {
		retitle = retitleTTY
	}
	tab, err := retitle(ctx, s)
	if err != nil {
		return false
	}
	var was string
	mark := newMark()
	await(ctx, titleLimit, func() bool {
		tab.set(mark) // each time, because a working agent keeps setting its own
		was, found = look(mark)
		return found
	})
	tab.restore(was)
	return found
}

func newMark() string { return "Beckon-" + rand.Text()[:8] }

// seesTitles reports whether the desktop can find the seat's window by its title.
func (s *seat) seesTitles(ctx context.Context) bool {
	blind, ok := s.desktop(ctx, s.env).(blindDesktop)
	return len(s.ownWindows(ctx)) > 0 || ok && blind.titleFix(ctx) == ""
}

// titleShows reports whether a window has the mark in its title. A blind desktop
// tells only by raising that window.
func (s *seat) titleShows(ctx context.Context, mark string) bool {
	d := s.desktop(ctx, s.env)
	if blind, ok := d.(blindDesktop); ok && len(s.ownWindows(ctx)) == 0 {
		found, _ := blind.raiseTitled(ctx, mark)
		return found
	}
	_, found := markedWindow(ctx, d, mark)
	return found
}

func markedWindow(ctx context.Context, d desktop, mark string) (window, bool) {
	now, _ := d.windows(ctx)
	return find(now, func(w window) bool { return strings.Contains(w.title, mark) })
}

// titledWindow finds the seat's window among own by changing its title.
func (s *seat) titledWindow(ctx context.Context, d desktop, own []window) (w window, found bool) {
	s.withTitle(ctx, func(mark string) (string, bool) {
		if marked, ok := markedWindow(ctx, d, mark); ok {
			w, found = find(own, func(w window) bool { return w.id == marked.id })
		}
		return w.title, found
	})
	return w, found
}

// ttyTitler speaks xterm's title sequences.
type ttyTitler struct{ tty *os.File }

const pushTitle, popTitle = "\x1b[22;2t", "\x1b[23;2t"

func retitleTTY(_ context.Context, s *seat) (titler, error) {
	tty, err := os.OpenFile(s.tty(), os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	t := ttyTitler{tty}
	t.write(pushTitle)
	return t, nil
}

func (t ttyTitler) set(title string) { t.write(setTitle(title)) }

// restore writes the old title too, for terminals that keep no stack of titles.
func (t ttyTitler) restore(was string) {
	t.write(setTitle(was) + popTitle)
	_ = t.tty.Close()
}

// write gives up on a terminal that is stopped with Ctrl-S; the title then never shows.
func (t ttyTitler) write(sequence string) {
	_ = t.tty.SetWriteDeadline(time.Now().Add(titleLimit / 4))
	_, _ = t.tty.WriteString(sequence)
}

func setTitle(title string) string {
	return "\x1b]2;" + strings.Join(strings.FieldsFunc(strings.ToValidUTF8(title, ""), unicode.IsControl), "") + "\a"
}
