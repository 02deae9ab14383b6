package watch

import (
	"path/filepath"
	"time"

	"beckon/internal/agent"
	"beckon/internal/event"
	"beckon/internal/proc"
)

// unwatchedFor is how long a saved session with no known process is still believed.
const unwatchedFor = time.Hour

// Start reports the sessions that are open now: those saved by the last run
// whose process still lives, and those that have a status file. configDirs holds
// each agent's known settings folders, by the agent's name.
func (w *Watcher) Start(saved []event.Saved, configDirs map[string][]string) {
	w.mu.Lock()
	defer w.mu.Unlock()

	memories := map[*session]*event.Memory{}
	var dirs []string
	addDir := func(a *agent.Agent, dir string) {
		if a.ReadStatus != nil && w.addStatusDir(a, dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, one := range saved {
		a := agent.Named(one.Agent)
		switch {
		case a == nil:
		case one.Ended:
			w.emit(event.Event{Kind: event.Restored, Origin: one.Origin, Memory: one.Memory})
		case one.Process.Alive() || one.Process == proc.Process{} && time.Since(one.Since) < unwatchedFor:
			s, _ := w.track(a, one.Origin)
			memories[s] = &one.Memory
			addDir(a, one.StatusDir)
		}
	}
	for _, a := range agent.All() {
		for _, dir := range configDirs[a.Name] {
			addDir(a, filepath.Join(dir, a.StatusFolder))
		}
	}

	statuses := map[*session]event.Event{}
	for _, dir := range dirs {
		for _, path := range statusFilesIn(dir) {
			if s, status, _ := w.sessionOfStatus(w.statusDirs[dir], path); s != nil {
				statuses[s] = status
			}
		}
	}
	// Those with a status file come last: it may show that a process has moved on from a saved session.
	for s, memory := range memories {
		if _, found := statuses[s]; !found {
			w.send(s, w.catchUp(s, memory, event.Event{})...)
		}
	}
	for s, status := range statuses {
		w.send(s, w.catchUp(s, memories[s], status)...)
	}
}

// catchUp tells what became of a session while nobody was watching, from the
// end of its transcript. The memory is nil, and the status has no Kind, if there is none.
func (w *Watcher) catchUp(s *session, memory *event.Memory, status event.Event) (events []event.Event) {
	last := w.followTranscript(s, "")
	if memory != nil {
		restored := event.Event{Kind: event.Restored, Memory: *memory}
		events = append(events, restored)
		switch {
		case last.Kind == 0:
		case !last.At.After(memory.Since):
			if last.Kind == event.Stopped && memory.State == event.Done || last.Kind == event.Failed && memory.State == event.Failure {
				events[0].Text = last.Text
			}
		case last.Kind == event.Stopped || last.Kind == event.Failed || last.Kind == event.Interrupted:
			events = append(events, event.Event{Kind: event.Progressed, At: last.At}, last)
		case status.Status != event.AtPrompt: // there, it was only a slash command
			events = append(events, event.Event{Kind: event.Progressed, At: last.At})
		}
	}
	if last.Kind == event.Asked && status.Status == event.Blocked {
		last.At = status.At
		events = append(events, last)
	}
	events = append(events, w.readTranscript(s)...)
	if status.Kind != 0 {
		events = append(events, status)
	}
	return events
}
