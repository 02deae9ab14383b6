package notify

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

const ledgerVersion = 1

type ledgerFile struct {
	Version int      `json:"version"`
	Banners []handle `json:"banners"`
}

// A ledger keeps on disk the handles of the banners on the screen, for the run after a kill.
// It writes on its own goroutine, so that a slow disk delays no banner.
type ledger struct {
	last    []handle
	pending chan []handle
	done    chan struct{}
}

// openLedger also returns what the last run left. A damaged file counts as empty.
func openLedger(stateDir string) (*ledger, []handle) {
	path := filepath.Join(stateDir, "banners.json")
	var file ledgerFile
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &file) != nil || file.Version != ledgerVersion {
		file.Banners = nil
	}
	l := &ledger{last: slices.Clone(file.Banners), pending: make(chan []handle, 1), done: make(chan struct{})}
	go func() {
		defer close(l.done)
		for handles := range l.pending {
			if err := writeJSON(path, ledgerFile{ledgerVersion, handles}); err != nil {
				slog.Warn("cannot note the open banners, so a crash would leave them on the screen", "error", err)
			}
		}
	}()
	return l, file.Banners
}

func (l *ledger) record(handles []handle) {
	if slices.Equal(handles, l.last) {
		return
	}
	l.last = handles
	select {
	case <-l.pending:
	default:
	}
	l.pending <- handles
}

func (l *ledger) close() {
	close(l.pending)
	<-l.done
}

func writeJSON(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return writeFile(path, data)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
