package push

import (
	"net/url"
	"strings"
)

// fromPasted turns the web address that a service shows its users into shoutrrr's form.
// It returns any other URL as it is.
func fromPasted(rawURL string) string {
	if strings.HasPrefix(rawURL, "ntfy.sh/") { // as ntfy's app shows it
		rawURL = "https://" + rawURL
	}
	u, err := url.Parse(rawURL)
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") {
		return rawURL
	}
	u.Path = strings.TrimSuffix(u.Path, "/")
	host := strings.ToLower(u.Hostname())
	discordHook, isDiscordHook := strings.CutPrefix(u.Path, "/api/webhooks/")
	slackHook, isSlackHook := strings.CutPrefix(u.Path, "/services/")
	switch {
	case strings.HasPrefix(host, "ntfy."):
		if u.Scheme == "http" {
			options := u.Query()
			options.Set("scheme", "http")
			u.RawQuery = options.Encode()
		}
		u.Scheme = "ntfy"
		return u.String()
	case host == "discord.com" && isDiscordHook:
		id, token, _ := strings.Cut(discordHook, "/")
		return (&url.URL{Scheme: "discord", User: url.User(token), Host: id, RawQuery: u.RawQuery}).String()
	case host == "hooks.slack.com" && isSlackHook:
		return "slack://hook:" + strings.ReplaceAll(slackHook, "/", "-") + "@webhook"
	}
	return rawURL
}
