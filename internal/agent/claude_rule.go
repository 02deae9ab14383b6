package agent

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"beckon/internal/session"
	"beckon/internal/text"
)

// maxRule is the longest rule that Beckon offers to add.
const maxRule = 300

var (
	mcpTool   = regexp.MustCompile(`^mcp__[\w-]+__[\w-]+$`)
	plainHost = regexp.MustCompile(`^[a-z0-9.-]+$`)
)

// claudeRule returns the narrowest permission rule that covers a request, or "" if a rule would
// cover more than it seems to. Claude Code's own suggestions are wider, and can hide a change of mode.
// The path is that of the file that the rule names, if it names one.
func claudeRule(c *session.Content) (rule, path string) {
	switch c.Tool {
	case "Bash", "PowerShell":
		leavesSandbox := c.Argument("dangerouslyDisableSandbox") == "true"
		if c.Command != "" && !strings.ContainsAny(c.Command, `*\`) && !leavesSandbox {
			rule = c.Tool + "(" + c.Command + ")"
		}
	case "Edit", "Write": // one kind of rule covers both
		if c.File != nil {
			path = c.File.Path
			rule = fileRule("Edit", path)
		}
	case "Read":
		path = c.Argument("file_path")
		rule = fileRule("Read", path)
	case "WebFetch":
		if address, err := url.Parse(c.Argument("url")); err == nil && plainHost.MatchString(address.Hostname()) {
			rule = "WebFetch(domain:" + address.Hostname() + ")"
		}
	case "WebSearch":
		rule = c.Tool
	default:
		rule = mcpTool.FindString(c.Tool)
	}
	if c.TooLarge || !text.Evident(rule, maxRule) {
		return "", ""
	}
	return rule, path
}

// fileRule names one file. A rule's path is a gitignore pattern, and starts with two slashes if it is absolute.
func fileRule(tool, path string) string {
	if !filepath.IsAbs(path) || path != filepath.Clean(path) {
		return ""
	}
	volume := filepath.VolumeName(path)
	pattern := filepath.ToSlash(path[len(volume):])
	if drive, isDrive := strings.CutSuffix(volume, ":"); isDrive {
		pattern = "/" + strings.ToLower(drive) + pattern
	} else if volume != "" {
		return ""
	}
	if strings.ContainsAny(pattern, `*?[]\`) || strings.HasSuffix(pattern, " ") || strings.HasSuffix(pattern, "/") {
		return ""
	}
	return tool + "(/" + pattern + ")"
}

// claudeAddRule is the change of permissions that adds one rule, and does nothing else.
func claudeAddRule(rule, destination string) map[string]any {
	tool, scope, isScoped := strings.Cut(rule, "(")
	value := map[string]any{"toolName": tool}
	if isScoped {
		value["ruleContent"] = strings.TrimSuffix(scope, ")")
	}
	return map[string]any{"type": "addRules", "rules": []any{value}, "behavior": "allow", "destination": destination}
}
