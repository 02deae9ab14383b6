package board

import (
	"cmp"
	"strings"

	"beckon/internal/agent"
	"beckon/internal/text"
)

const maxName = 48

// Names are the words that tell one session from the others on the board.
type Names struct {
	Folder  string // the project's folder
	Project string // the same with its host, and with the parent folders that set it apart

	agent, worktree, title, id string // each empty unless it is needed
	shortID                    string
}

// Within tells the session from the others of its project. It is empty if there is no need.
func (n Names) Within(private bool) string {
	if private && n.title != "" {
		return text.Join(n.agent, n.worktree, n.shortID)
	}
	return text.Join(n.agent, n.worktree, n.title, n.id)
}

// A trait is something that sessions can have in common; the finer fields are empty in a coarser trait.
type trait struct {
	depth                              int
	host, root, agent, worktree, title string
}

// census counts traits, so that naming a session never compares it with the others.
type census struct {
	sessions map[trait]int
	suffixes map[trait]int // projects whose path ends in root
}

func traitsOf(s *session) (project, byAgent, byWorktree, byTitle trait) {
	o := s.origin
	return trait{0, s.host, o.Root, "", "", ""}, trait{1, s.host, o.Root, o.Agent, "", ""},
		trait{2, s.host, o.Root, o.Agent, o.Worktree, ""}, trait{3, s.host, o.Root, o.Agent, o.Worktree, s.face.Title}
}

// count adds a session with 1 and removes it with -1.
func (c census) count(s *session, delta int) {
	project, byAgent, byWorktree, byTitle := traitsOf(s)
	before := c.sessions[project]
	for _, t := range []trait{project, byAgent, byWorktree, byTitle} {
		tally(c.sessions, t, delta)
	}
	if before == 0 || before+delta == 0 {
		for _, suffix := range suffixes(s.origin.Root) {
			tally(c.suffixes, trait{host: s.host, root: suffix}, delta)
		}
	}
}

func tally(counts map[trait]int, t trait, delta int) {
	if counts[t] += delta; counts[t] == 0 {
		delete(counts, t)
	}
}

// suffixes lists "api", "work/api" and so on. It takes either slash, since a remote may run another system.
func suffixes(path string) (list []string) {
	const deepest = 5
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	for n := 1; n <= min(len(parts), deepest); n++ {
		list = append(list, strings.Join(parts[len(parts)-n:], "/"))
	}
	return list
}

func (c census) names(s *session) Names {
	o := s.origin
	agentTitle := o.Agent
	if a := agent.Named(o.Agent); a != nil {
		agentTitle = a.Title
	}
	n := Names{worktree: o.Worktree, shortID: "#" + text.Line(o.ID[max(len(o.ID)-4, 0):], maxName)}
	for i, suffix := range suffixes(o.Root) {
		if n.Project = text.Line(suffix, (i+1)*maxName); i == 0 {
			n.Folder = n.Project
		}
		if c.suffixes[trait{host: s.host, root: suffix}] <= 1 {
			break
		}
	}
	if n.Project = cmp.Or(n.Project, agentTitle); s.host != "" {
		n.Project += " @ " + s.host
	}

	project, byAgent, byWorktree, byTitle := traitsOf(s)
	if o.Agent != agent.Default.Name || c.sessions[byAgent] < c.sessions[project] {
		n.agent = agentTitle
	}
	if c.sessions[byWorktree] > 1 {
		if n.title = s.face.Title; n.title == "" || c.sessions[byTitle] > 1 {
			n.id = n.shortID
		}
	}
	return n
}
