package app

import (
	"log/slog"
	"time"

	"beckon/internal/action"
	"beckon/internal/focus"
	"beckon/internal/presence"
	"beckon/internal/state"
	"beckon/notify"
)

// readingTime is how long a banner or a row must have stood before a press on it counts as meant for it.
const readingTime = time.Second

// A click is the user's, on a banner or in the menu. Nothing else may make one.
type click struct {
	action     string
	age        time.Duration // of what was clicked
	inMenu     bool
	activation string
}

func (d *desk) bannerClicked(r notify.Response) {
	c := click{action: r.Key, age: r.Age, activation: r.ActivationToken}
	if r.Key == "" {
		c.action = r.ID // a notice's id is its action, if it has one
		if key := d.alerts.Clicked(r.ID); key != "" {
			c.action = action.New(action.Focus, key)
		}
	}
	d.act(c)
}

func (d *desk) act(c click) {
	switch verb, argument := action.Parse(c.action); verb {
	case action.Focus:
		if s, found := d.board.Session(argument); found {
			go d.goTo(s, c.activation)() //nolint:errcheck // a failure is shown as a banner
		}
	case action.Answer:
		d.answer(c, argument)
	case action.OpenFolder:
		go func() {
			if err := focus.OpenFolder(d.ctx, argument); err != nil {
				d.complain("folder-failed", "Cannot open the folder", err)
			}
		}()
	case action.Mute:
		span, _ := time.ParseDuration(argument) // the menu wrote it
		d.mute(span)
	case action.MuteProject:
		d.flipProject(argument)
	case action.Toggle:
		d.flipToggle(argument)
	case action.Install:
		d.setUp(func() { d.install(argument) })
	case action.Uninstall:
		d.setUp(d.uninstall)
	case action.Login:
		d.setUp(d.flipLogin)
	case action.Doctor:
		go d.runDoctor()
	case action.Sample:
		d.notifier.Show(notify.Banner{ID: "clicked", Title: "The click reached Beckon", Body: "On a session's banner, it raises that session's terminal."})
	case action.Quit:
		d.quit()
	}
}

// answer is the only way by which a decision reaches an agent.
func (d *desk) answer(c click, argument string) {
	key, token, index := action.ParseAnswer(argument)
	s, _ := d.board.Session(key)
	if s.Token == "" || s.Token != token || index >= len(s.Choices) || !s.Choices[index].Offered(d.on(state.HideDetails)) {
		d.alerts.ShowAgain(key, d.now)
		return
	}
	choice := s.Choices[index]
	// A quick Deny is meant, unless it is half of a double click, or hit a row that had just moved.
	if c.age < readingTime && (choice.Grants || c.inMenu || d.now.Sub(d.lastAnswer) < 2*readingTime) {
		slog.Info("ignored an answer that came too soon after its request appeared")
		d.alerts.ShowAgain(key, d.now)
		return
	}
	d.lastAnswer = d.now
	go func() {
		if presence.Read(d.ctx).Locked || !d.watcher.Answer(token, choice.Output) {
			d.post(func() { d.alerts.ShowAgain(key, d.now) })
		}
	}()
}
