package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"beckon/internal/dev/rig"
)

// settled is long enough after the last event for the app to have given its spare memory back.
const settled = 5 * time.Second

// An app is a Beckon with its hooks installed, on a desktop of its own.
type app struct {
	*rig.Desktop
	b   *testing.B
	bin string
	pid int
}

func goBuild(program, pkg string) *exec.Cmd { return exec.Command("go", "build", "-o", program, pkg) }

func startApp(b *testing.B, bin string) *app {
	a := &app{Desktop: rig.StartDesktop(b), b: b, bin: bin}
	beckon := filepath.Join(bin, "beckon")
	a.Run(beckon, "install", "--hooks-only")
	a.Write(".claude/sessions/.keep", "")
	cmd := a.Command(beckon)
	a.Start(cmd)
	a.pid = cmd.Process.Pid
	a.AwaitRow("Quit")
	return a
}

// A session has all that the app watches of a real one: a process, a status file and a transcript.
type standIn struct {
	id, dir, transcript string
	pid                 int
	env                 []string // those of its terminal
}

// openSession makes the transcript sparse, so that its size costs the disk nothing.
func (a *app) openSession(n int, transcriptSize int64) standIn {
	process := a.Command("sleep", "600")
	if err := process.Start(); err != nil {
		a.b.Fatal(err)
	}
	a.b.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	return a.describeSession(n, process.Process.Pid, transcriptSize)
}

func (a *app) describeSession(n, pid int, transcriptSize int64) standIn {
	s := standIn{
		id:  fmt.Sprintf("4e052fdf-0000-4000-8000-%012d", n),
		dir: filepath.Join(a.Home, fmt.Sprint("project", n/2)),
		pid: pid,
	}
	folder := strings.NewReplacer("/", "-", ".", "-").Replace(s.dir)
	s.transcript = a.Write(".claude/projects/"+folder+"/"+s.id+".jsonl", "")
	if err := os.Truncate(s.transcript, transcriptSize); err != nil {
		a.b.Fatal(err)
	}
	a.setStatus(s, "idle")
	return s
}

func (a *app) setStatus(s standIn, status string) {
	fields := map[string]any{"pid": s.pid, "sessionId": s.id, "cwd": s.dir,
		"status": status, "statusUpdatedAt": time.Now().UnixMilli()}
	if status == "waiting" {
		fields["waitingFor"] = "permission prompt"
	}
	content, _ := json.Marshal(fields)
	if err := os.WriteFile(a.statusFile(s), content, 0o600); err != nil {
		a.b.Fatal(err)
	}
}

func (a *app) statusFile(s standIn) string {
	return fmt.Sprintf("%s/.claude/sessions/%d.json", a.Home, s.pid)
}

// payload is about size bytes long. A tool's output fills it, with the quotes and line ends of source code.
func (s standIn) payload(hookEvent string, size int) []byte {
	const line = "\tif err := store.Save(ctx, \"name\", value); err != nil { return err }\n"
	payload, _ := json.Marshal(map[string]any{
		"hook_event_name": hookEvent, "session_id": s.id, "cwd": s.dir,
		"transcript_path": s.transcript, "message": "Claude needs you",
		"last_assistant_message": "All **tests** pass now.", "tool_name": "Bash",
		"tool_input":    map[string]string{"command": "cat store.go"},
		"tool_response": map[string]string{"stdout": strings.Repeat(line, (size-450)/(len(line)+4))},
	})
	return payload
}

func (a *app) awaitSessions(state string, n int) {
	rig.Eventually(a.b, fmt.Sprint(n, " sessions to be ", state), func() bool {
		var status struct{ Sessions []struct{ State string } }
		_ = json.Unmarshal([]byte(a.Try(filepath.Join(a.bin, "beckon"), "status", "--json")), &status)
		found := 0
		for _, s := range status.Sessions {
			if s.State == state {
				found++
			}
		}
		return found == n
	})
}

// sum adds up the number that follows label in the app's files under /proc.
func (a *app) sum(pattern, label string) (total float64) {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", a.pid, pattern))
	if len(paths) == 0 {
		a.b.Fatalf("the app has no %s under /proc", pattern)
	}
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		if _, rest, found := strings.Cut(string(content), label); found && rest != "" {
			n, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
			total += n
		}
	}
	return total
}

// memory is in MB of 2^20 bytes. What is not private is pages of programs on disk, which the system can drop.
func (a *app) memory() (resident, private float64) {
	return a.sum("smaps_rollup", "\nRss:") / 1024, a.sum("smaps_rollup", "\nAnonymous:") / 1024
}

func (a *app) cpuTime() time.Duration { return time.Duration(a.sum("task/*/schedstat", "")) }

// wakeUps counts each time that one of the app's threads went to sleep.
func (a *app) wakeUps() float64 { return a.sum("task/*/status", "\nvoluntary_ctxt_switches:") }
