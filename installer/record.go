package installer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"beckon/internal/agent"
	"beckon/internal/hookfile"
)

const recordVersion = 1

// The record is what Install has made, so that Uninstall removes that and nothing else.
// Its place ignores XDG variables: the shell and the app started at login must read the same one.
type record struct {
	Version     int          `json:"version"`
	Connections []connection `json:"connections,omitempty"`
	Files       []string     `json:"files,omitempty"`
	Dirs        []string     `json:"dirs,omitempty"`
	Extensions  []string     `json:"extensions,omitempty"`
	NoLogin     bool         `json:"no_login,omitempty"`
}

// A connection is one settings folder that Install has put hooks in.
type connection struct {
	Agent string `json:"agent"`
	Dir   string `json:"dir"`
	// Created and Origin say how to give the JSON file back. A TOML file or a plugin needs neither.
	Created bool            `json:"created,omitempty"`
	Origin  hookfile.Origin `json:"origin"`
	// Shared is set if the hooks were there before the first install, so they came from another machine.
	Shared bool `json:"shared,omitempty"`
}

var errDamagedRecord = errors.New("is damaged")

func recordPath() string { return filepath.Join(recordDir(), "install.json") }
func lockPath() string   { return filepath.Join(recordDir(), "install.lock") }

func loadRecord() (record, error) {
	var r record
	data, err := os.ReadFile(recordPath())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return r, nil
	case err != nil:
		return r, err
	}
	err = json.Unmarshal(data, &r)
	switch {
	case r.Version > recordVersion:
		return record{}, fmt.Errorf("%s was written by a newer Beckon: use that one", recordPath())
	case err != nil:
		return record{}, fmt.Errorf("%s %w", recordPath(), errDamagedRecord)
	}
	return r, nil
}

func (j *job) saveRecord() error {
	if j.DryRun {
		return nil
	}
	j.record.Version = recordVersion
	data, err := json.MarshalIndent(j.record, "", "  ")
	if err != nil || holds(recordPath(), data) {
		return err
	}
	return atomic.WriteFile(recordPath(), bytes.NewReader(data))
}

// locked does the work with the record loaded and every other Beckon kept out.
func (j *job) locked(ctx context.Context, work func() error) (err error) {
	if _, err := os.UserHomeDir(); err != nil {
		return err
	}
	var made []string
	if !j.DryRun {
		made = missingDirs(recordDir())
		if err := os.MkdirAll(recordDir(), 0o700); err != nil {
			return err
		}
		wait, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		lock := flock.New(lockPath())
		if _, err := lock.TryLockContext(wait, 50*time.Millisecond); err != nil {
			return fmt.Errorf("cannot lock %s (is another install running?): %w", lockPath(), err)
		}
		defer j.release(lock)
	}
	j.record, err = loadRecord()
	if errors.Is(err, errDamagedRecord) {
		j.note("%v, so Beckon knows only of the usual folders.", err)
	} else if err != nil {
		return err
	}
	j.record.Dirs = appendNew(j.record.Dirs, made...)
	return work()
}

// release unlocks. With no record left, it also takes away the lock and the folders that are now empty.
func (j *job) release(lock *flock.Flock) {
	_ = lock.Close()
	if exists(recordPath()) {
		return
	}
	_ = os.Remove(lockPath())
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(append(j.record.Dirs, recordDir())))) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir)
		}
	}
}

func (r *record) recordedDirs(a *agent.Agent) []string {
	var dirs []string
	for _, c := range r.Connections {
		if c.Agent == a.Name {
			dirs = append(dirs, c.Dir)
		}
	}
	return dirs
}

func (r *record) has(a *agent.Agent, dir string) bool { return r.find(a.Name, dir) >= 0 }

func (r *record) dirsOf(a *agent.Agent) []string {
	return appendNew([]string{currentDir(a)}, r.recordedDirs(a)...)
}

func (r *record) find(name, dir string) int {
	return slices.IndexFunc(r.Connections, func(c connection) bool { return c.Agent == name && c.Dir == dir })
}

func (r *record) connection(a *agent.Agent, dir string) connection {
	if i := r.find(a.Name, dir); i >= 0 {
		return r.Connections[i]
	}
	return connection{Agent: a.Name, Dir: dir}
}

func (r *record) setConnection(c connection) {
	if i := r.find(c.Agent, c.Dir); i >= 0 {
		r.Connections[i] = c
	} else {
		r.Connections = append(r.Connections, c)
	}
}

// forget drops a connection from the record, if it is there.
func (j *job) forget(c connection) error {
	i := j.record.find(c.Agent, c.Dir)
	if i < 0 {
		return nil
	}
	j.record.Connections = slices.Delete(j.record.Connections, i, i+1)
	return j.saveRecord()
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
