package terminal

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"beckon/internal/focus/query"
	"beckon/internal/sys/proc"
)

// claudeState is what Claude Code's files say of its background jobs. The files are undocumented.
type claudeState struct {
	folder    string
	jobOf     map[int]string // the job that each process runs
	parkedFor map[int]string // the job to which each terminal's process has handed its session
	viewed    []string       // the jobs that some viewer has open
	viewers   []proc.Info    // the processes that have some job open
}

// claudeJobID keeps out what a command line would take for an option.
var claudeJobID = regexp.MustCompile(`^\w[\w-]*$`)

// claudeFolderOf returns the folder in which that process of Claude Code keeps its files.
func claudeFolderOf(pid int) string {
	env, _ := proc.Environ(pid)
	home, _ := os.UserHomeDir()
	return cmp.Or(env["CLAUDE_CONFIG_DIR"], filepath.Join(cmp.Or(env["HOME"], home), ".claude"))
}

func readClaudeState(ctx context.Context, cache *query.Cache, folder string) (claudeState, error) {
	return query.Once(cache, folder, func() (claudeState, error) {
		disk := query.Peer{Name: "Claude Code's folder", Address: folder}
		return query.Ask(ctx, cache, disk, func(context.Context) (claudeState, error) {
			state := claudeState{folder: folder, jobOf: map[int]string{}, parkedFor: map[int]string{}}
			state.readSessions()
			state.readViewers()
			return state, nil
		})
	})
}

func (s *claudeState) readSessions() {
	type status struct {
		PID                int
		StartedAt          int64
		JobID, ParkedJobID string
		Unwatched          bool
	}
	for _, session := range readEach[status](filepath.Join(s.folder, "sessions")) {
		if _, runs := runningSince(session.PID, session.StartedAt); !runs {
			continue
		}
		s.parkedFor[session.PID] = session.ParkedJobID
		if !claudeJobID.MatchString(session.JobID) {
			continue
		}
		s.jobOf[session.PID] = session.JobID
		if !session.Unwatched {
			s.viewed = append(s.viewed, session.JobID)
		}
	}
}

// readViewers reads the note that a viewer keeps while it has a job open. It does not name the job.
func (s *claudeState) readViewers() {
	type note struct {
		PID              int
		StartedAtEpochMs int64
	}
	for _, n := range readEach[note](filepath.Join(s.folder, "daemon", "attach-journal")) {
		if viewer, runs := runningSince(n.PID, n.StartedAtEpochMs); runs && !slices.Contains(s.viewers, viewer) {
			s.viewers = append(s.viewers, viewer)
		}
	}
}

// runningSince returns the process that wrote a file at that time. Its pid may be another's by now.
func runningSince(pid int, unixMilli int64) (proc.Info, bool) {
	const clockSlack = 5 * time.Second
	p, err := proc.Lookup(pid)
	return p, err == nil && proc.Began(p.Process).Before(time.UnixMilli(unixMilli).Add(clockSlack))
}

// readEach decodes the JSON files of a folder, and leaves out any that is half written.
func readEach[T any](folder string) []T {
	entries, _ := os.ReadDir(folder)
	var all []T
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" || !entry.Type().IsRegular() {
			continue
		}
		var value T
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		if json.Unmarshal(data, &value) == nil {
			all = append(all, value)
		}
	}
	return all
}
