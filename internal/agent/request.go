package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strings"

	"beckon/internal/session"
	"beckon/internal/text"
)

// toolInput holds the arguments by which people know a tool call. Agents agree on most of these names.
type toolInput struct {
	Command      string     `json:"command"`
	FilePath     string     `json:"file_path"`
	NotebookPath string     `json:"notebook_path"`
	URL          string     `json:"url"`
	Query        string     `json:"query"`
	Pattern      string     `json:"pattern"`
	Path         string     `json:"path"`
	Skill        string     `json:"skill"`
	Description  string     `json:"description"`
	Plan         string     `json:"plan"`
	Questions    []question `json:"questions"`
}

type question struct {
	Question string `json:"question"`
}

func readInput(raw json.RawMessage) (input toolInput) {
	_ = decode(raw, &input) // a tool may have no input, or one of another shape
	return input
}

func (in toolInput) subject() string {
	return cmp.Or(
		in.Command, in.FilePath, in.NotebookPath, in.URL, in.Query, in.Pattern, in.Path, in.Skill, in.Description,
	)
}

// key matches a request with the end of its tool, since agents give requests no id.
// It leaves out what an agent adds to the input on the way: a question's answers, a plan's text.
func (in toolInput) key(tool string) string {
	sum := fnv.New64a()
	_, _ = fmt.Fprintf(sum, "%q %q %q", tool, in.subject(), in.Path)
	for _, q := range in.Questions {
		_, _ = fmt.Fprintf(sum, " %q", q.Question)
	}
	return fmt.Sprintf("%x", sum.Sum64())
}

// asksQuestions reports whether a tool is an agent's own way to ask the user.
// Any other tool may have an argument named "questions" too, and is still a call to allow.
func asksQuestions(tool string) bool {
	return tool == "AskUserQuestion" || tool == "request_user_input" || tool == "ask_user"
}

// describe puts a tool call in plain words.
func describe(tool string, input json.RawMessage) session.Request {
	in := readInput(input)
	r := session.Request{Key: in.key(tool), Need: session.Permission}
	if asksQuestions(tool) && len(in.Questions) > 0 {
		r.Need = session.Question
		r.Text = text.Line(in.Questions[0].Question, maxText) // a question is not Markdown
		if more := len(in.Questions) - 1; more > 0 {
			r.Text += fmt.Sprintf(" (and %d more)", more)
		}
		return r
	}
	line, _ := callLine(tool, input)
	r.Text = text.Line(line, maxText)
	return r
}

// apiError takes the message out of an error that wraps a server's JSON reply.
func apiError(message string) (string, session.Cause) {
	var reply struct {
		Error struct {
			Code    int
			Message string
		}
	}
	if start := strings.IndexByte(message, '{'); start >= 0 {
		// Without JSON, the message stands as it is.
		_ = json.NewDecoder(strings.NewReader(message[start:])).Decode(&reply)
	}
	if reply.Error.Message != "" {
		message = "API error: " + reply.Error.Message
	}
	if reply.Error.Code == 429 {
		return text.Line(message, maxText), session.UsageLimit
	}
	return text.Line(message, maxText), session.APIError
}
