package config

import (
	"strings"
	"time"

	"beckon/internal/session"
)

// Hours is written as "22:00-07:30", "22:00-24:00" or "10pm to 7:30am".
type Hours struct{ session.Hours }

// clocks holds the ways to write a time of day. Both ends must be on one clock, since "10:30-11pm" could mean either.
var clocks = [][]string{{"15:04", "15.04"}, {"3pm", "3:04pm", "3.04pm"}}

// UnmarshalText takes "" as never.
func (h *Hours) UnmarshalText(text []byte) error {
	typed := strings.ToLower(strings.Join(strings.Fields(string(text)), ""))
	if typed == "" {
		*h = Hours{}
		return nil
	}
	typed = strings.NewReplacer("–", "-", "—", "-", "−", "-", "to", "-").Replace(typed)
	first, second, _ := strings.Cut(typed, "-")
	for _, layouts := range clocks {
		from, fromOK := minuteOfDay(first, layouts)
		to, toOK := minuteOfDay(second, layouts)
		from %= session.MinutesInDay
		if fromOK && toOK && from != to {
			h.Hours = session.Hours{From: from, To: to}
			return nil
		}
	}
	return badValue(text, `is not a part of the day, such as "22:00-07:30" or "10pm-7am"`)
}

func minuteOfDay(typed string, layouts []string) (minute int, ok bool) {
	if typed == "24:00" || typed == "24.00" {
		return session.MinutesInDay, true
	}
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, typed); err == nil {
			return session.MinuteOfDay(parsed), true
		}
	}
	return 0, false
}
