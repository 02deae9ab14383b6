package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A toolForm says how the calls of one tool are put in words.
type toolForm struct {
	subject  string   // the argument that says what the call is about
	harmless []string // arguments that change nothing about what is being allowed
}

// toolForms lists the tools that have a subject. A call of any other is shown by all its arguments.
var toolForms = map[string]toolForm{
	"Bash":         {"command", []string{"description", "timeout"}},
	"PowerShell":   {"command", []string{"description", "timeout"}},
	"Read":         {"file_path", []string{"offset", "limit", "pages"}},
	"WebFetch":     {"url", []string{"prompt"}},
	"WebSearch":    {subject: "query"},
	"Glob":         {subject: "pattern"},
	"Grep":         {subject: "pattern"},
	"Skill":        {subject: "skill"},
	"Edit":         {subject: "file_path"},
	"Write":        {subject: "file_path"},
	"NotebookEdit": {subject: "notebook_path"},
}

// fileTools change a file in a way that one line cannot show.
var fileTools = []string{"Edit", "MultiEdit", "Write", "NotebookEdit"}

// switchWords name the switches of a command.
var switchWords = map[string]string{
	"run_in_background":         "in the background",
	"dangerouslyDisableSandbox": "outside the sandbox",
}

// maxRemarks is how many bytes of other arguments may stand before a subject. More would push it out of sight.
const maxRemarks = 60

// callLine puts a tool call in one line, which is not yet cleaned or cut.
// It reports whether the line leaves nothing out.
//
// Other arguments stand before the subject, so that nothing in a command can pass for one:
//
//	Bash (in the background): npm run dev
//	query (db): table: "users", limit: 5
func callLine(tool string, input json.RawMessage) (line string, complete bool) {
	name := toolName(tool)
	args := readArguments(input)
	form, hasForm := toolForms[tool]
	var subject string
	if !hasForm || !args.take(form.subject, &subject) {
		return withSubject(name, listArguments(args)), !hasForm && !slices.Contains(fileTools, tool)
	}
	if slices.Contains(fileTools, tool) {
		return withSubject(name, subject), false
	}

	var remarks []string
	var others arguments
	for _, arg := range args {
		words, isSwitch := switchWords[arg.name]
		switch value := string(arg.value); {
		case slices.Contains(form.harmless, arg.name), isSwitch && value == "false":
		case isSwitch && value == "true":
			remarks = append(remarks, words)
		default:
			others = append(others, arg)
		}
	}
	listed := listArguments(others)
	fits := len(listed) <= maxRemarks
	if fits && listed != "" {
		remarks = append(remarks, listed)
	}
	if len(remarks) > 0 {
		name += " (" + strings.Join(remarks, ", ") + ")"
	}
	hasTwoSubjects := others.take(form.subject, new(json.RawMessage))
	return withSubject(name, subject), fits && subject != "" && !hasTwoSubjects
}

// toolName turns mcp__db__query into "query (db)".
func toolName(tool string) string {
	if server, name, found := strings.Cut(strings.TrimPrefix(tool, "mcp__"), "__"); found {
		return name + " (" + server + ")"
	}
	return tool
}

func withSubject(name, subject string) string {
	if subject == "" {
		return name
	}
	return name + ": " + subject
}

// listArguments gives each value as JSON, so that its end is plain to see.
func listArguments(args arguments) string {
	var list []string
	for _, arg := range args {
		var value bytes.Buffer
		_ = json.Compact(&value, arg.value) // the payload was valid JSON
		list = append(list, argumentName(arg.name)+": "+value.String())
	}
	return strings.Join(list, ", ")
}

func argumentName(name string) string {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	if strings.ContainsFunc(name, isOdd) {
		return strconv.Quote(name)
	}
	return cmp.Or(name, `""`)
}
