package inbox

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"beckon/internal/control"
	"beckon/internal/session"
)

var epoch = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

type timer struct {
	at  time.Time
	msg tea.Msg
}

type fakeClock struct {
	now    time.Time
	timers []timer // earliest first
}

func (c *fakeClock) Now() time.Time { return c.now }

func (c *fakeClock) After(wait time.Duration, msg tea.Msg) tea.Cmd {
	c.timers = append(c.timers, timer{c.now.Add(wait), msg})
	slices.SortStableFunc(c.timers, func(a, b timer) int { return a.at.Compare(b.at) })
	return nil
}

type sent struct {
	ID string
	session.Decision
}

type fakeApp struct {
	answers []sent
	visited []string
	muted   map[string]bool
	err     error
	consent chan struct{} // if it is not nil, an answer waits for it
}

func (a *fakeApp) Follow(context.Context, func(control.Inbox)) error { return nil }

func (a *fakeApp) Answer(ctx context.Context, id string, d session.Decision, asking func()) error {
	if a.consent != nil {
		asking()
		select {
		case <-a.consent:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if a.err == nil {
		a.answers = append(a.answers, sent{id, d})
	}
	return a.err
}

func (a *fakeApp) Visit(_ context.Context, key string) error {
	a.visited = append(a.visited, key)
	return a.err
}

func (a *fakeApp) Mute(_ context.Context, key string, on bool) error {
	a.muted[key] = on
	return a.err
}

// user sits at an inbox whose time passes only when the user waits.
type user struct {
	t        *testing.T
	app      *fakeApp
	clock    *fakeClock
	model    *model
	messages chan tea.Msg // from commands
	quit     bool
}

// newUser has had the items on an 80×24 screen for long enough to answer.
func newUser(t *testing.T, items ...control.Item) *user {
	u := &user{
		t:        t,
		app:      &fakeApp{muted: map[string]bool{}},
		clock:    &fakeClock{now: epoch},
		messages: make(chan tea.Msg, 1),
	}
	u.model = newModel(t.Context(), u.app, u.clock)
	u.model.send = func(msg tea.Msg) { u.messages <- msg }
	u.model.Init()
	u.resize(80, 24)
	u.list(items...)
	u.wait(time.Second)
	return u
}

func (u *user) send(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.QuitMsg:
		u.quit = true
	case tea.BatchMsg:
		for _, command := range msg {
			u.run(command)
		}
	default:
		_, command := u.model.Update(msg)
		u.run(command)
	}
}

// run returns when the command has ended, or has said that it waits for consent.
func (u *user) run(command tea.Cmd) {
	if command != nil {
		go func() { u.messages <- command() }()
		u.send(<-u.messages)
	}
}

func (u *user) wait(d time.Duration) {
	end := u.clock.now.Add(d)
	for len(u.clock.timers) > 0 && !u.clock.timers[0].at.After(end) {
		next := u.clock.timers[0]
		u.clock.timers = u.clock.timers[1:]
		u.clock.now = next.at
		u.send(next.msg)
	}
	u.clock.now = end
}

func (u *user) list(items ...control.Item) { u.send(control.Inbox{Items: items}) }

func (u *user) resize(width, height int) { u.send(tea.WindowSizeMsg{Width: width, Height: height}) }

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "\n": tea.KeyEnter, "esc": tea.KeyEscape, "backspace": tea.KeyBackspace,
	"up": tea.KeyUp, "down": tea.KeyDown, "end": tea.KeyEnd, "pgdown": tea.KeyPgDown,
}

// strike presses a key, and lets no time pass.
func (u *user) strike(key string) {
	if code, ok := namedKeys[key]; ok {
		u.send(tea.KeyPressMsg{Code: code})
	} else {
		u.send(tea.KeyPressMsg{Code: []rune(key)[0], Text: key})
	}
}

// press presses keys as someone does who looks at the screen in between.
func (u *user) press(keys ...string) {
	for _, key := range keys {
		u.strike(key)
		u.wait(time.Second)
	}
}

// typeEvery types text at an even pace.
func (u *user) typeEvery(gap time.Duration, text string) {
	for _, r := range text {
		u.strike(string(r))
		u.wait(gap)
	}
}

func (u *user) typeText(text string) { u.typeEvery(80*time.Millisecond, text) }

func (u *user) screen() string { return ansi.Strip(u.model.View().Content) }

// read pages to the end, and returns all the screens.
func (u *user) read() string {
	screens := u.screen()
	for strings.Contains(u.screen(), "· Space ─") {
		u.press(" ")
		screens += "\n" + u.screen()
	}
	return screens
}

func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if !strings.Contains(u.screen(), text) {
			u.t.Errorf("the screen lacks %q:\n%s", text, u.screen())
		}
	}
}

func (u *user) seesNo(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if strings.Contains(u.screen(), text) {
			u.t.Errorf("the screen has %q:\n%s", text, u.screen())
		}
	}
}

func (u *user) hasSelected(label string) {
	u.t.Helper()
	_, row, _ := strings.Cut(u.screen(), "▌")
	if fields := strings.Fields(row); len(fields) < 2 || fields[1] != label {
		u.t.Errorf("%s is not selected:\n%s", label, u.screen())
	}
}

func (u *user) hasSent(want ...sent) {
	u.t.Helper()
	if diff := cmp.Diff(want, u.app.answers); diff != "" {
		u.t.Errorf("the answers differ (-want +got):\n%s\n%s", diff, u.screen())
	}
}

func verb(id string, verb session.Verb) sent { return sent{id, session.Decision{Verb: verb}} }

func replies(id string, replies ...session.QueryReply) sent {
	return sent{id, session.Decision{Verb: session.Reply, Replies: replies}}
}

func options(indexes ...int) session.QueryReply { return session.QueryReply{Options: indexes} }

// request is a wait whose ID, session and label are all that name.
func request(name string, content session.Content) control.Item {
	item := control.Item{
		ID: name, Session: name, Label: name, Since: epoch, Content: &content,
		State: session.Waiting,
		Need:  session.Permission,
		Verbs: []session.Verb{session.AllowOnce, session.Deny, session.Refuse},
	}
	switch {
	case content.Rule != "":
		item.Verbs = append(item.Verbs, session.AllowSession, session.AllowAlways)
	case content.Questions != nil:
		item.Need = session.Question
		item.Verbs = []session.Verb{session.Reply, session.Deny}
	case content.Markdown != "":
		item.Need = session.Plan
	}
	return item
}

func command(name, line string) control.Item {
	return request(name, session.Content{Tool: "Bash", Dir: "/src/" + name, Command: line, Rule: "Bash(" + line + ")"})
}

// script is a command that takes several screens.
func script(name string) control.Item {
	lines := strings.Repeat("echo step\n", 50) + "rm -r build"
	return request(name, session.Content{Tool: "Bash", Command: lines, Rule: "Bash(the script)"})
}

func query(text string, several bool, labels ...string) session.Query {
	q := session.Query{Text: text, Several: several}
	for _, label := range labels {
		q.Options = append(q.Options, session.Option{Label: label, Description: "All about " + label})
	}
	return q
}

func questions(name string, queries ...session.Query) control.Item {
	return request(name, session.Content{Tool: "AskUserQuestion", Questions: queries})
}

func inState(name string, state session.State) control.Item {
	item := control.Item{ID: name + " " + string(state), Session: name, Label: name, State: state, Since: epoch}
	if state == session.Done {
		item.Content = &session.Content{Markdown: "The reply of " + name}
	}
	return item
}
