package notify

import (
	"context"
	"strconv"
	"strings"
	"unicode"
)

// A system is one operating system's banners. One goroutine calls show and withdraw, and they may block.
type system interface {
	show(ctx context.Context, p post) (handle, error)
	withdraw(ctx context.Context, h handle)
	info(ctx context.Context) Info
}

// A listener hears from a system.
type listener interface {
	// invoked reports clickAction, or the action of a button, on a banner.
	invoked(h handle, action, activationToken string)
	closed(h handle)
	// available says that banners can be shown in this scope from now on.
	available(scope string)
}

// A handle is a system's name for a banner. It is no secret. The zero handle names none.
type handle struct {
	Scope string `json:"scope"` // who issued ID: one run of a daemon, or one of a system's APIs
	ID    string `json:"id"`
}

// A post is a banner on its way to the system.
type post struct {
	Banner
	replaces handle
	token    string // unguessable, and new for each post
}

// clickAction is freedesktop's name for a plain click.
const clickAction = "default"

// action is what the system hands back for a button. The caller's keys never leave the process.
func (p post) action(button int) string { return p.token + "-" + strconv.Itoa(button) }

const (
	maxTitle   = 200
	maxBody    = 1000
	maxLabel   = 80
	maxButtons = 3
)

// plain copies b within the limits, without what D-Bus, XML or a C string cannot carry.
func plain(b Banner) Banner {
	line := func(s string, limit int) string { return strings.ReplaceAll(printable(s, limit), "\n", " ") }
	b.Title, b.Body = line(b.Title, maxTitle), printable(b.Body, maxBody)
	buttons := make([]Button, min(len(b.Buttons), maxButtons))
	for i := range buttons {
		buttons[i] = Button{b.Buttons[i].Key, line(b.Buttons[i].Label, maxLabel)}
	}
	b.Buttons = buttons
	return b
}

func printable(s string, limit int) string {
	var kept []rune
	for _, r := range s {
		switch {
		case len(kept) == limit:
			return string(kept[:limit-1]) + "…"
		case r == '\t':
			kept = append(kept, ' ')
		case r == '\n' || !unicode.IsControl(r) && !unicode.Is(unicode.Noncharacter_Code_Point, r):
			kept = append(kept, r)
		}
	}
	return string(kept)
}
