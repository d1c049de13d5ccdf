package cli

import (
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestCutToWidthKeepsWholeCharacters(t *testing.T) {
	t.Parallel()
	const line = "a한e\u0301█" // Its characters are 1, 2, 1 and 1 columns wide.
	for columns, want := range []string{"", "a", "a", "a한", "a한e\u0301", line, line} {
		if got := cutToWidth(line, columns); got != want {
			t.Errorf("%d columns: got %q, want %q", columns, got, want)
		}
	}
}

func TestTableAlignsByWidth(t *testing.T) {
	t.Parallel()
	var hosts table
	hosts.add("HOST", "PID")
	hosts.add("서버하나", "1")
	hosts.add("cafe\u0301", "22")
	testbed.SameLines(t, hosts.text(), "HOST      PID\n서버하나  1\ncafe\u0301      22")
}

func TestHistogramMergesBuckets(t *testing.T) {
	t.Parallel()
	lines := strings.Split(histogramText([]tasks.Bucket{
		{Min: 25, Max: 25, Jobs: 300},
		{Min: 39, Max: 39, Jobs: 100},
		{Min: 40, Max: 40, Jobs: 1},
		{Min: 300, Max: 309, Jobs: 200},
	}), "\n")
	if len(lines) != 16 {
		t.Fatalf("got %d lines: %q", len(lines), lines)
	}
	testbed.SameLines(t, lines[1], "20..39    400   "+strings.Repeat("█", 40))
	testbed.SameLines(t, lines[2], "40..59    1     █")
	testbed.SameLines(t, lines[15], "300..319  200   "+strings.Repeat("█", 20))
}
