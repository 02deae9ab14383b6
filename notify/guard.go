package notify

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"beckon/internal/version"
)

// A guard remembers a crash inside one of macOS's APIs, where an exception ends the process,
// so that the next start can use another. It has no build tag, so that it is tested everywhere.
type guard struct {
	path string // exists while an unproven call runs, and so after a crash

	mu      sync.Mutex
	proven  map[string]bool
	running int
	closed  bool
}

type guardFile struct {
	Version int    `json:"version"`
	Release string `json:"release"` // another release tries again
}

var guardMark = guardFile{1, version.Number}

func newGuard(stateDir, api string) *guard {
	return &guard{path: filepath.Join(stateDir, "crashed-in-"+api+".json"), proven: map[string]bool{}}
}

func (g *guard) crashed() bool {
	var file guardFile
	data, err := os.ReadFile(g.path)
	return err == nil && json.Unmarshal(data, &file) == nil && file == guardMark
}

// run marks only the first call of each kind. Later ones cost no write, and a kill during them blames nobody.
func (g *guard) run(kind string, call func()) {
	g.mu.Lock()
	proven := g.proven[kind] || g.closed
	if !proven {
		g.running++
		_ = writeJSON(g.path, guardMark) // a full disk must not stop the banner
	}
	g.mu.Unlock()
	call()
	if proven {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.proven[kind] = true
	if g.running--; g.running == 0 {
		os.Remove(g.path)
	}
}

// close says that the program is quitting, so a call that this cuts short has not crashed.
func (g *guard) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed = true; g.running > 0 {
		os.Remove(g.path)
	}
}
