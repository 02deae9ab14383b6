package state

import (
	"path/filepath"

	"beckon/internal/focus"
)

// Clues holds the window that each remote session is typed in, by the remote's name and then its key for the session.
type Clues map[string]map[string]focus.Clue

type cluesFile struct {
	Version int   `json:"version"`
	Clues   Clues `json:"clues"`
}

func cluesPath(dir string) string { return filepath.Join(dir, "clues.json") }

// SaveClues replaces them.
func SaveClues(dir string, clues Clues) error {
	return write(cluesPath(dir), cluesFile{formatVersion, clues})
}

// LoadClues returns none if the file cannot be read: each session's next prompt makes up for it.
func LoadClues(dir string) Clues {
	var file cluesFile
	if read(cluesPath(dir), &file) != nil {
		return nil
	}
	return file.Clues
}
