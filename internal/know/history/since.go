package history

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseSince reads the start of a period: a date, or an age such as "90d" or
// "6 months ago". The function that it returns places it, given the newest
// commit's date. The empty string gives the zero time.
func ParseSince(s string) (func(newest time.Time) time.Time, error) {
	if s == "" {
		return func(time.Time) time.Time { return time.Time{} }, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01"} {
		if date, err := time.Parse(layout, s); err == nil {
			return func(time.Time) time.Time { return date }, nil
		}
	}
	age := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(s)), "ago")
	unit := strings.TrimLeft(age, "0123456789")
	n, err := strconv.ParseUint(age[:len(age)-len(unit)], 10, 16)
	var months, days int
	switch strings.TrimSuffix(strings.Trim(unit, " ."), "s") {
	case "d", "day":
		days = int(n)
	case "w", "week":
		days = 7 * int(n)
	case "m", "mo", "month":
		months = int(n)
	case "y", "year":
		months = 12 * int(n)
	}
	if err != nil || months+days == 0 {
		return nil, fmt.Errorf("--since cannot read %q; give a date such as 2025-01-31, or an age such as 90d, 6months or 2y", s)
	}
	return func(newest time.Time) time.Time { return newest.AddDate(0, -months, -days) }, nil
}
