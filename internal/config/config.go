// Package config reads config.toml, the user's own settings. It never changes the file.
//
// Each key is read by itself, so a bad one costs only its own setting.
// A table belongs to the output of that name, which decodes it with Decode.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"beckon/internal/session"
)

const maxSize = 1 << 20

// Settings are the keys at the top of the file.
type Settings struct {
	Version         formatVersion `toml:"version"`
	Reminders       []Duration    `toml:"reminders"`
	ShortestTurn    Duration      `toml:"shortest_turn"`
	QuietHours      Hours         `toml:"quiet_hours"`
	AnnounceDone    bool          `toml:"announce_done"`
	AnnounceRoutine bool          `toml:"announce_routine"`
	SoundWaiting    Sound         `toml:"sound_waiting"`
	SoundDone       Sound         `toml:"sound_done"`
	SoundFailed     Sound         `toml:"sound_failed"`
	AlwaysCount     []string      `toml:"always_count"`
	NeverCount      []string      `toml:"never_count"`
	session.Toggles               // a toggle that is set here overrides the menu's
}

// Config is every valid key of the file, with defaults for the rest.
type Config struct {
	Settings
	// Guarded means that the file may ask for privacy in a way that cannot be read.
	// Toggles then hide details and switch the buttons off.
	Guarded bool

	tables map[string]Table
}

// Default is the configuration of a user who has no file.
func Default() Config {
	return Config{Settings: Settings{
		Reminders:    []Duration{{5 * time.Minute}, {20 * time.Minute}},
		AnnounceDone: true,
	}}
}

// Load reads the file, which need not exist. The Config is fit to use even if there is an error.
// The error has a line for each fault outside the tables, with its place in the file.
func Load(path string) (Config, error) {
	content, err := read(path)
	if err != nil {
		c := Default()
		c.guard()
		return c, err
	}
	return Parse(path, content)
}

// read returns the file as UTF-8. A missing file is an empty one.
func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	content, err := io.ReadAll(io.LimitReader(decoded, maxSize+1))
	if len(content) > maxSize {
		return nil, fmt.Errorf("%s is over 1 MiB", path)
	}
	return content, err
}

// Parse is Load for content that has been read already. The path serves only to name the file in errors.
func Parse(path string, content []byte) (Config, error) {
	c := Default()
	c.tables = map[string]Table{}
	syntaxErr := checkSyntax(path, content)
	faults := []error{syntaxErr}
	privacyUnclear := syntaxErr != nil

	for _, s := range splitStatements(path, content) {
		if s.inTable() {
			name := strings.ToLower(s.key[0])
			c.tables[name] = Table{name: name, statements: append(c.tables[name].statements, s)}
			// A key that was added at the end of the file has landed in the last table.
			privacyUnclear = privacyUnclear || s.looksLikePrivacyKey()
			continue
		}
		if err := apply(s, &c.Settings); err != nil {
			faults = append(faults, err)
			privacyUnclear = privacyUnclear || s.looksLikePrivacyKey()
		}
	}
	if privacyUnclear {
		c.guard()
	}
	return c, errors.Join(faults...)
}

func (c *Config) guard() {
	c.Guarded = true
	c.HideDetails = new(true)
	c.Answers = new(false)
}

// Table returns the table with that name, which is empty if the file has none.
func (c Config) Table(name string) Table { return c.tables[name] }

// CheckTables returns an error for every table that is not among the known ones.
func (c Config) CheckTables(known []string) error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(c.tables)) {
		if !slices.Contains(known, name) {
			first := c.tables[name].statements[0]
			faults = append(faults, first.unknown())
		}
	}
	return errors.Join(faults...)
}
