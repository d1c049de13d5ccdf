package options_test

import (
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/options"
)

const day = 24 * time.Hour

func TestParseRetention(t *testing.T) {
	t.Parallel()
	checkDurations(t, options.ParseRetention,
		map[string]time.Duration{"1s": time.Second, "1h30m": 90 * time.Minute, "7d": 7 * day, "1.5d": 36 * time.Hour},
		[]string{"", "30", "0", "999ms", "-1d", "d", "1h7d", "NaNd", "Infd", "1e9d"})
}

func TestParseTimeout(t *testing.T) {
	t.Parallel()
	checkDurations(t, options.ParseTimeout,
		map[string]time.Duration{"0": 0, "30": 30 * time.Second, "1ms": time.Millisecond, "2d": 2 * day},
		[]string{"", "-1", "-1s", "1.5", "soon", "99999999999"})
}

type parser func(string) (time.Duration, error)

func checkDurations(t *testing.T, parse parser, good map[string]time.Duration, bad []string) {
	t.Helper()
	for text, want := range good {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range bad {
		if got, err := parse(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}
