package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// These bound the work that a file of nonsense can cause.
const (
	maxStatementLines = 1000
	maxUnreadable     = 50
)

// A statement is one key of the file with its value, as a TOML document of its own.
type statement struct {
	path       string
	line       int
	key        []string // with the names of the tables that it is in
	document   []byte   // its table's header, if it has one, and then its own lines
	lineOffset int      // from a line of the document to the same line of the file
}

func (s statement) inTable() bool { return len(s.key) > 1 }

func (s statement) unknown() error {
	return fmt.Errorf("%s, line %d: there is no setting %q", s.path, s.line, strings.Join(s.key, "."))
}

// looksLikePrivacyKey also recognizes hide_details and answer_buttons when they are misspelt or misplaced.
func (s statement) looksLikePrivacyKey() bool {
	name := strings.ToLower(s.key[len(s.key)-1])
	hints := []string{"hide", "answer", "button"}
	if !s.inTable() {
		hints = append(hints, "detail") // in an output's table, that is a key of its own
	}
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(name, hint) })
}

// checkSyntax returns an error if the content as a whole is not TOML.
func checkSyntax(path string, content []byte) error {
	if err := toml.Unmarshal(content, new(map[string]any)); err != nil {
		return describeSyntax(err, path, content)
	}
	return nil
}

// splitStatements cuts the content into statements. It skips the lines that are part of none.
func splitStatements(path string, content []byte) (statements []statement) {
	var header []byte
	linesBefore := 0
	unreadable := 0
	for len(content) > 0 && unreadable < maxUnreadable {
		piece, valid := firstPiece(content)
		switch trimmed := bytes.TrimSpace(piece); {
		case !valid:
			unreadable++
		case len(trimmed) == 0 || trimmed[0] == '#':
		case trimmed[0] == '[':
			header = piece
		default:
			document := slices.Concat(header, piece)
			statements = append(statements, statement{
				path:       path,
				line:       linesBefore + 1,
				key:        keyOf(document),
				document:   document,
				lineOffset: linesBefore - countLines(header),
			})
		}
		linesBefore += countLines(piece)
		content = content[len(piece):]
	}
	return slices.DeleteFunc(statements, func(s statement) bool { return len(s.key) == 0 })
}

// firstPiece returns the fewest leading lines that are valid TOML by themselves, or else just the first line.
func firstPiece(content []byte) (piece []byte, valid bool) {
	size := 0
	lines := 0
	for line := range bytes.Lines(content) {
		size += len(line)
		lines++
		if toml.Unmarshal(content[:size], new(map[string]any)) == nil {
			return content[:size], true
		}
		if lines == 1 {
			piece = line
		}
		if lines == maxStatementLines {
			break
		}
	}
	return piece, false
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }

// keyOf returns the key of a valid document with one statement. An inline table stands for all its keys.
func keyOf(document []byte) (key []string) {
	var table map[string]any
	_ = toml.Unmarshal(document, &table)
	for len(table) > 0 {
		names := slices.Sorted(maps.Keys(table))
		name := strings.Join(names, " or ")
		key = append(key, name)
		value := table[name]
		table, _ = value.(map[string]any)
		if table != nil && len(table) == 0 {
			return nil // an empty table sets nothing
		}
	}
	return key
}

// apply decodes a statement into the struct that target points to. A bad statement changes nothing.
func apply(s statement, target any) error {
	trial := reflect.New(reflect.TypeOf(target).Elem()).Interface()
	for _, into := range []any{trial, target} {
		err := toml.NewDecoder(bytes.NewReader(s.document)).DisallowUnknownFields().Decode(into)
		if errors.As(err, new(*toml.StrictMissingError)) {
			return s.unknown()
		}
		if err != nil {
			return describe(err, s.path, s.lineOffset)
		}
	}
	return nil
}
