package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"beckon/internal/dev/rig"
)

const topic = "s3cret-topic"

// stall, as a phone's status, answers nothing until the sender hangs up.
const stall = 0

// A phone is a push service on loopback.
type phone struct {
	t   *testing.T
	url string

	mu       sync.Mutex
	statuses []int // of the next replies; after them, 200
	messages []string
	hungUp   int
}

func startPhone(t *testing.T, statuses ...int) *phone {
	p := &phone{t: t, statuses: statuses}
	server := httptest.NewServer(p)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	p.url = "ntfy://" + server.Listener.Addr().String() + "/" + topic + "?scheme=http"
	return p
}

func (p *phone) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	status := http.StatusOK
	p.mu.Lock()
	p.messages = append(p.messages, string(body))
	if len(p.statuses) > 0 {
		status = p.statuses[0]
		p.statuses = p.statuses[1:]
	}
	p.mu.Unlock()
	if status != stall {
		http.Error(w, r.URL.String(), status) // a service may echo the secret
		return
	}
	<-r.Context().Done()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hungUp++
}

// got returns the messages so far, and how many stalled ones the sender gave up.
func (p *phone) got() (messages []string, hungUp int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.messages), p.hungUp
}

func (p *phone) count(text string) int {
	messages, _ := p.got()
	return len(slices.DeleteFunc(messages, func(m string) bool { return !strings.Contains(m, text) }))
}

func (p *phone) await(text string) {
	p.t.Helper()
	rig.Eventually(p.t, "a push with "+text, func() bool { return p.count(text) > 0 })
}

func (p *phone) want(want ...string) {
	p.t.Helper()
	if got, _ := p.got(); !slices.Equal(got, want) {
		p.t.Errorf("the pushes were %q, want %q", got, want)
	}
}

func (u *user) pushTo(p *phone, settings string, others ...*phone) {
	urls := strconv.Quote(p.url)
	for _, other := range others {
		urls += ", " + strconv.Quote(other.url)
	}
	u.Write(".config/beckon/config.toml", "[push]\nurls = ["+urls+"]\n"+settings+"\n")
}

func TestPushOnlyWhenAwayAndOnceForWhatStillStands(t *testing.T) {
	const awayAfter = 4 * time.Second
	u := newDesktopUser(t)
	phone := startPhone(t)
	u.pushTo(phone, `away_after = "`+awayAfter.String()+`"`)
	u.Run(beckon, "install", "--hooks-only")
	u.startApp()

	// The user stays for longer than away_after. On a machine so slow that their moves lapse, they have been away.
	moved := time.Now()
	lapsed := false
	move := func() {
		began := time.Now()
		u.Run("xdotool", "mousemove_relative", "1", "1")
		lapsed = lapsed || time.Since(moved) >= awayAfter
		moved = began
	}
	move()
	u.ask("api", "deploy --token=hunter2")
	u.ask("web", "make")
	rig.Eventually(t, "the waits to outlast away_after", func() bool {
		move()
		open := u.OpenBanners()
		return len(open) == 2 && time.Since(open[1].At) > awayAfter+2*time.Second
	})
	u.send("web", "SessionEnd", "reason", "prompt_input_exit")
	u.awaitGone("web")
	move()
	if lapsed {
		t.Skip("the machine is too slow to keep a user at the keyboard")
	}
	phone.want()

	phone.await("api")
	u.send("docs", "Stop", "last_assistant_message", "The password is hunter2.")
	phone.await("docs")
	u.send("infra", "StopFailure", "error", "server_error")
	phone.await("infra")
	phone.want("Needs permission · api", "Done · docs", "Failed · infra")
}

func TestPushWithDetailsWhereIdleTimeIsUnknownAndFromTheDoctor(t *testing.T) {
	u := newUser(t)
	phone := startPhone(t)
	u.pushTo(phone, "away_after = \"1s\"\ndetails = true")
	u.startApp()
	u.ask("api", "make deploy")
	phone.await("api")
	phone.want("Needs permission · api: Bash: make deploy")

	report := u.Try(beckon, "doctor", "--push")
	if messages, _ := phone.got(); len(messages) != 2 || strings.Contains(report, topic) {
		t.Errorf("after the doctor's sample the pushes were %q, and it printed:\n%s", messages, report)
	}
}

func TestAServiceThatStallsOrFailsDelaysNothingAndLeaksNothing(t *testing.T) {
	u := newDesktopUser(t)
	stalling := startPhone(t, slices.Repeat([]int{stall}, 20)...)
	shaky := startPhone(t, http.StatusServiceUnavailable)
	refusing := startPhone(t, http.StatusForbidden)
	u.pushTo(stalling, `away_after = "1s"`, shaky, refusing)
	u.startApp()

	u.ask("api", "make")
	stalling.await("api")
	rig.Eventually(t, "a second try", func() bool { return shaky.count("api") == 2 })
	u.ask("web", "make")
	u.AwaitBanner("Needs permission · web")
	stalling.await("web")

	// The cause goes. The push for web, which began later, is the clock: by its second try, api's would have come.
	u.send("api", "SessionEnd", "reason", "prompt_input_exit")
	u.awaitGone("api")
	tries := stalling.count("api")
	rig.Eventually(t, "web's second try", func() bool { return stalling.count("web") >= 2 })
	if _, hungUp := stalling.got(); stalling.count("api") != tries || hungUp < tries+1 {
		t.Errorf("the push for api went on: %d tries, then %d; %d were given up", tries, stalling.count("api"), hungUp)
	}
	if refusing.count("api") != 1 || shaky.count("api") != 2 {
		t.Errorf("a refused push was sent %d times, and one that came through at the second try %d",
			refusing.count("api"), shaky.count("api"))
	}
	if log := u.log() + u.read("app.out"); strings.Contains(log, topic) || !strings.Contains(log, "403") {
		t.Errorf("the log holds the secret, or lacks the refusal:\n%s", log)
	}
}
