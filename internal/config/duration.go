package config

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is written as "90s", "5 min" or "1 hour 30 minutes".
type Duration struct{ time.Duration }

// UnmarshalText refuses a number with no unit, and a negative one.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, ok := ParseDuration(string(text))
	if !ok {
		return badValue(text, `is not a length of time, such as "90 s", "5 min" or "1 hour"`)
	}
	d.Duration = parsed
	return nil
}

// ParseDuration reads a length of time as people type it, in the file or on the command line.
func ParseDuration(typed string) (_ time.Duration, ok bool) {
	rest := strings.ToLower(strings.Join(strings.Fields(typed), " "))
	if parsed, err := time.ParseDuration(rest); err == nil {
		return parsed, parsed >= 0
	}
	amountAndUnit := regexp.MustCompile(`^(\d*\.?\d+) ?([a-z]+)(?:,? and |, | )?`)
	var total float64
	for {
		part := amountAndUnit.FindStringSubmatch(rest)
		if part == nil || unitCalled(part[2]) == 0 {
			return 0, false
		}
		amount, _ := strconv.ParseFloat(part[1], 64) // one that is out of range is infinite, and refused below
		total += amount * float64(unitCalled(part[2]))
		rest = rest[len(part[0]):]
		if rest == "" {
			return time.Duration(total), total < math.MaxInt64
		}
	}
}

// unitCalled returns 0 for a word that is no unit.
func unitCalled(word string) time.Duration {
	switch word {
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	}
	return 0
}
