package main

import (
	"io"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

func TestAWrongCommandLineIsExplained(t *testing.T) {
	for line, want := range map[string]string{
		"status shop":                 "status takes no argument, but was given \"shop\"; see `beckon status --help`",
		"doctor shop":                 "doctor takes no argument",
		"status --json --format line": "use --format or --json, but not both",
		"doctor --self-test --push":   "use --self-test or --push, but not both",
		"remote add":                  "add needs a NAME; see `beckon remote add --help`",
		"remote remove":               "remove needs a NAME",
		"remote remove a b":           "remove takes one NAME at a time",
		"remote lsit":                 "there is no `beckon remote lsit`: choose one of add, list, remove",
		"completion nu":               "choose one of bash, fish, powershell, zsh",
		"install codex --dry-run":     "to connect Codex, run `beckon install --agent codex`",
		"install vim --dry-run":       "install takes no argument",

		"install --extension gnome --agent codex --dry-run": "use --extension or --agent, but not both",
	} {
		t.Run(line, func(t *testing.T) {
			t.Setenv("HOME", rig.ShortDir(t))
			root := rootCommand()
			root.SetOut(io.Discard)
			root.SetArgs(strings.Fields(line))
			if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
