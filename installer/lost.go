package installer

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"beckon/internal/agent"
)

// Loss is a settings file from which alerts have stopped since Install.
type Loss struct {
	Path string
	// Invalid is set if the agent cannot load the file. Otherwise hooks or their program are gone,
	// and an Install with Restore puts them back.
	Invalid error
}

func (r *record) losses(a *agent.Agent) []Loss {
	var losses []Loss
	for _, dir := range r.recordedDirs(a) {
		if loss, isLost := lossIn(a, dir); isLost {
			losses = append(losses, loss)
		}
	}
	return losses
}

// lossIn passes over a folder that is gone: the user has removed that agent or profile.
func lossIn(a *agent.Agent, dir string) (loss Loss, isLost bool) {
	s := inspect(a, dir, "")
	lacksAlerts := slices.ContainsFunc(s.Missing, a.Settings.Alerts)
	switch {
	case !exists(dir):
	case s.Invalid != nil:
		return Loss{Path: s.Path, Invalid: s.Invalid}, true
	case lacksAlerts, !slices.ContainsFunc(s.Commands, canRun):
		return Loss{Path: fileForHooks(a, dir)}, true
	}
	return Loss{}, false
}

// lostDirs lists the folders that Install can mend.
func (r *record) lostDirs(a *agent.Agent) []string {
	return slices.DeleteFunc(r.recordedDirs(a), func(dir string) bool {
		loss, isLost := lossIn(a, dir)
		return !isLost || loss.Invalid != nil
	})
}

// Files lists the files whose change can change an Agent's Lost, or this list. They may not exist.
func Files() []string {
	files := []string{recordPath()}
	r, _ := loadRecord() // without a record, nothing can be lost
	for _, a := range agent.All() {
		for _, dir := range r.recordedDirs(a) {
			files = appendNew(files, settingsFiles(a, dir)...)
			for _, argv := range inspect(a, dir, "").Commands {
				if filepath.IsAbs(argv[0]) {
					files = appendNew(files, argv[0])
				}
			}
		}
	}
	return files
}

// AgentsAtRest is Agents, read while no Install or Uninstall is under way in any process.
// It fails only if ctx ends first.
func AgentsAtRest(ctx context.Context) ([]Agent, error) {
	// The lock's file is not made here. If it cannot be opened, nothing holds it.
	lock := flock.New(lockPath(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	_, _ = lock.TryRLockContext(ctx, 100*time.Millisecond)
	return Agents(), ctx.Err()
}
