package history_test

import (
	"testing"
	"time"

	"github.com/dossier/dossier/internal/know/history"
)

func TestParseSince(t *testing.T) {
	newest := time.Date(2024, time.July, 15, 0, 0, 0, 0, time.UTC)
	for since, want := range map[string]string{
		"": "0001-01-01", "2023-02-03": "2023-02-03", "2023-02": "2023-02-01", "2023-02-03T10:00:00Z": "2023-02-03",
		"10d": "2024-07-05", "2 weeks": "2024-07-01", "6 months ago": "2024-01-15", "1.year.ago": "2023-07-15", "3M": "2024-04-15",
	} {
		start, err := history.ParseSince(since)
		if err != nil {
			t.Errorf("%q: %v", since, err)
		} else if got := start(newest).Format(time.DateOnly); got != want {
			t.Errorf("%q is %s, want %s", since, got, want)
		}
	}
	for _, since := range []string{"soon", "01/02/2024", "2024-13-01", "90", "-3d", "0d", "1.5y", "99999999999y"} {
		if _, err := history.ParseSince(since); err == nil {
			t.Errorf("%q was accepted", since)
		}
	}
}
