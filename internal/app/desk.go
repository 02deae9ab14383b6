package app

import (
	"context"
	"io"
	"log/slog"
	"time"

	"beckon/internal/agenda"
	"beckon/internal/alert"
	"beckon/internal/board"
	"beckon/internal/config"
	"beckon/internal/event"
	"beckon/internal/focus"
	"beckon/internal/menu"
	"beckon/internal/presence"
	"beckon/internal/push"
	"beckon/internal/state"
	"beckon/notify"
	"beckon/tray"
)

// lookTimeout bounds one round of questions to the desktop.
const lookTimeout = 2 * time.Second

// A desk is the half of the app that faces the user.
type desk struct {
	*app
	alerts   *alert.Alerts
	notifier *notify.Notifier
	tray     *tray.Tray
	notices  io.Writer

	config       config.Config
	configBroken bool
	choices      state.Choices
	setup        menu.Setup
	settingUp    bool
	uninstalled  bool
	links        map[string]*link
	clues        state.Clues // replaced, never changed: the store reads it

	looking    bool
	prompts    map[string]int64 // each session's last prompt
	pushes     map[string]context.CancelFunc
	tour       tour
	lastAnswer time.Time
	redrawAt   time.Time
}

func newDesk(a *app, notices io.Writer) *desk {
	d := &desk{
		app: a, alerts: alert.New(), notices: notices, config: config.Default(), clues: state.LoadClues(a.store.dir),
		links: map[string]*link{}, prompts: map[string]int64{}, pushes: map[string]context.CancelFunc{},
	}
	d.notifier = notify.Open(a.store.dir, func(r notify.Response) { a.post(func() { d.bannerClicked(r) }) })
	d.tray = tray.New(func(c tray.Click) { a.post(func() { d.act(click{action: c.Action, age: c.Age, inMenu: true}) }) })
	d.notifier.AskPermission()
	d.loadSettings()
	go presence.Read(a.ctx) // some desktops count idle time from the first question
	return d
}

func (d *desk) close() {
	ending := d.setRemotes(nil)
	d.notifier.Close()
	for _, ended := range ending {
		<-ended
	}
}

// changed takes a session that has changed.
func (d *desk) changed(s board.Session) {
	d.alerts.Update(s, d.now)
	last := d.prompts[s.Key]
	if d.prompts[s.Key] = s.Prompt; s.Gone {
		delete(d.prompts, s.Key)
	}
	if s.Prompt != last && !s.Origin.Headless && (s.Host == "" || d.links[s.Host].justPrompted(d.now)) {
		go d.noteFront(s)
	}
}

// noteFront remembers the window that a prompt was typed in.
func (d *desk) noteFront(s board.Session) {
	ctx, cancel := context.WithTimeout(d.ctx, lookTimeout)
	defer cancel()
	clue := s.Origin.Place.Front(ctx)
	d.post(func() {
		if d.board.SetClue(s.Key, clue, d.now); s.Host != "" {
			d.saveClues(s.Host)
		}
	})
}

func (d *desk) advance(clock *agenda.Clock) {
	d.alerts.Advance(d.now)
	for orders := d.alerts.Orders(); len(orders) > 0; orders = d.alerts.Orders() {
		for _, order := range orders {
			d.carryOut(order)
		}
		d.spread()
	}
	if !d.looking {
		if sessions := d.alerts.ToLookAt(); len(sessions) > 0 {
			d.looking = true
			go d.look(sessions)
		}
	}
	if !d.redrawAt.IsZero() && clock.Passed(d.redrawAt) {
		d.redrawAt, d.stale = time.Time{}, true
	}
	clock.Next = agenda.Earliest(clock.Next, d.alerts.Next())
}

func (d *desk) carryOut(order alert.Order) {
	switch {
	case order.Show != nil:
		d.notifier.Show(*order.Show)
	case order.Withdraw != "":
		d.notifier.Withdraw(order.Withdraw)
	case order.Visited != "":
		d.board.Visit(order.Visited, d.now)
	case order.Push != nil:
		d.push(order.Key, *order.Push)
	case d.pushes[order.Key] != nil:
		d.pushes[order.Key]()
		delete(d.pushes, order.Key)
	}
}

func (d *desk) push(key string, message push.Message) {
	ctx, cancel := context.WithCancel(d.ctx)
	d.pushes[key] = cancel
	for _, url := range d.config.Push.URLs {
		go func() {
			if err := push.Send(ctx, url.Secret, message); err != nil && ctx.Err() == nil {
				slog.Warn("a push failed", "error", err)
			}
		}()
	}
}

// look finds out whether the user is there and, if so, at which of these sessions.
func (d *desk) look(sessions []board.Session) {
	ctx, cancel := context.WithTimeout(d.ctx, lookTimeout)
	defer cancel()
	user, inFront := presence.Read(ctx), make([]bool, len(sessions))
	if alert.AtKeyboard(user) {
		targets := make([]focus.Target, len(sessions))
		for i, s := range sessions {
			// Whoever pipes in a payload by hand is watching that terminal, and wants to see the banner.
			if s.Origin.Process.PID != 0 {
				targets[i] = targetOf(s)
			}
		}
		inFront = focus.Watched(ctx, targets)
	}
	d.post(func() {
		d.looking = false
		d.alerts.Observe(user, sessions, inFront, d.now)
	})
}

func (d *desk) redraw(sessions []board.Session, clock *agenda.Clock) {
	d.tray.Show(menu.Build(menu.Snapshot{
		Now: d.now, Sessions: sessions, Remotes: d.linkStates(), Choices: d.choices, Fixed: d.config.Toggles,
		Quiet: d.config.QuietHours.Contain(d.now), Problem: d.configBroken, Setup: d.setup,
	}))
	// Ages and a mute's end are the only things that change with no event. At rest there are none.
	d.redrawAt = d.config.QuietHours.NextEdge(d.now)
	if len(sessions) > 0 && sessions[0].State != event.Idle || d.choices.MutedUntil.After(d.now) {
		d.redrawAt = d.now.Add(20 * time.Second)
	}
	if d.choices.MutedUntil.After(d.now) {
		d.redrawAt = agenda.Earliest(d.redrawAt, d.choices.MutedUntil)
	}
	clock.Next = agenda.Earliest(clock.Next, d.redrawAt)
}
