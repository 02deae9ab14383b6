package app

import (
	"time"

	"beckon/internal/action"
	"beckon/internal/session"
)

const (
	// readingTime is how long a banner or a row must have stood before a press counts as meant for it.
	readingTime = time.Second
	// shiftTime is how long no grant counts after an answer, or after another banner has left the screen.
	// Both bring another request's button under the pointer, and the desktop does not say when it shows a banner.
	shiftTime = 2 * time.Second
	// statusFileLag is how long the status file may take to show a Yes that was given in the terminal.
	statusFileLag = time.Second
)

// A press is a press on an answer's button or row, with all that decides whether it counts.
type press struct {
	session session.Session // as it is now; zero if it has gone
	token   string          // of the request that the button was made for
	choice  int             // an index into that request's choices
	inMenu  bool

	age            time.Duration // of the banner or the row
	sinceAnswer    time.Duration // since the last answer to any request
	sinceDeparture time.Duration // since another of Beckon's banners left the screen

	detailsHidden bool
	locked        bool
}

// A refusal says why a press does not count, in words for the log.
type refusal string

const (
	requestOver  refusal = "its request is over"
	notSeen      refusal = "details are hidden"
	screenLocked refusal = "the screen is locked"
	tooNew       refusal = "it came too soon after its request appeared"
	afterAnswer  refusal = "it came too soon after another answer"
	afterShift   refusal = "it came too soon after another banner left the screen"
)

// mayAnswer decides whether a press answers its request. It returns what the hook is to print, or else why not.
func mayAnswer(p press) (output string, why refusal) {
	s := p.session
	if s.Token == "" || s.Token != p.token || p.choice < 0 || p.choice >= len(s.Choices) {
		return "", requestOver
	}
	choice := s.Choices[p.choice]
	switch {
	case p.locked:
		return "", screenLocked
	case !choice.Offered(!p.detailsHidden):
		return "", notSeen
	case choice.Grants && p.whyUnmeant() != "":
		return "", p.whyUnmeant()

	// A quick refusal is meant, unless it hit a row that had just moved, or is the second half of a double click.
	case p.age < readingTime && p.inMenu:
		return "", tooNew
	case p.age < readingTime && p.sinceAnswer < shiftTime:
		return "", afterAnswer
	}
	return outputFor(s, choice), ""
}

// whyUnmeant says why a press on a grant may have been meant for something else, or returns "".
func (p press) whyUnmeant() refusal {
	switch {
	case p.age < readingTime:
		return tooNew
	case p.sinceAnswer < shiftTime:
		return afterAnswer
	case p.sinceDeparture < shiftTime:
		return afterShift
	}
	return ""
}

// outputFor is what a session's hook is to print for a choice.
func outputFor(s session.Session, choice session.Choice) string {
	// With several requests open, the agent does not say which one the terminal has approved. This one may be running.
	if s.Open > 1 && choice.MildOutput != "" {
		return choice.MildOutput
	}
	return choice.Output
}

func (u *ui) pressOf(c click) press {
	return press{
		inMenu:         c.inMenu,
		age:            c.age,
		sinceAnswer:    u.now.Sub(u.lastAnswer),
		sinceDeparture: u.now.Sub(u.notifier.LastDeparture(c.action)),
	}
}

// answer takes a press on an answer's button. The only other way to an agent is through answerFromInbox.
func (u *ui) answer(c click, argument string) {
	key, token, choice := action.ParseAnswer(argument)
	p := u.pressOf(c)
	p.token = token
	p.choice = choice
	p = u.withCurrentState(p, key)
	if _, why := mayAnswer(p); why != "" {
		u.ignorePress(key, why)
		return
	}
	u.lastAnswer = u.now
	go u.confirmAnswer(p, key)
}

// confirmAnswer learns what takes time to learn, and then has the loop decide again. It runs off the loop.
func (u *ui) confirmAnswer(p press, key string) {
	p.locked = u.desktop.Presence(u.ctx).Locked
	u.awaitTerminal(p.session.Choices[p.choice])
	u.post(func() {
		output, why := mayAnswer(u.withCurrentState(p, key))
		if why != "" {
			u.ignorePress(key, why)
			return
		}
		stillHeld := u.source.Answer(p.token, output)
		if !stillHeld {
			u.ignorePress(key, requestOver)
			return
		}
		u.log.Info("answered", "session", key, "grants", p.session.Choices[p.choice].Grants)
	})
}

// awaitTerminal delays a refusal that stops the turn, until the board would know of an approval in the terminal.
// After such an approval, the refusal would abort the running tool. It runs off the loop.
func (u *ui) awaitTerminal(choice session.Choice) {
	if choice.StopsTurn {
		select {
		case <-time.After(statusFileLag):
		case <-u.ctx.Done():
		}
	}
}

func (u *ui) withCurrentState(p press, key string) press {
	p.session, _ = u.board.Session(key)
	p.detailsHidden = u.on(session.HideDetails)
	return p
}

// ignorePress brings back the banner that the press has closed.
func (u *ui) ignorePress(key string, why refusal) {
	u.log.Info("ignored an answer", "session", key, "reason", why)
	u.alerts.ShowAgain(key, u.now)
}
