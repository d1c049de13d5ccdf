package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

// A progress is how far some work has come.
type progress struct {
	done        int
	total       int     // 0 if it is unknown; it may be an estimate
	perSecond   float64 // 0 if it is unknown
	secondsLeft float64 // likewise
}

func (p progress) text() string {
	text := countText(p.done)
	if p.total > 0 {
		const width = 20
		total := max(p.total, p.done)
		filled := width * p.done / total
		gauge := strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
		text = fmt.Sprintf("%s %3d%%  %s of %s", gauge, 100*p.done/total, text, countText(total))
	}
	if p.perSecond <= 0 {
		return text
	}
	text += "  " + rateText(p.perSecond)
	if p.secondsLeft > 0 {
		text += "  " + secondsText(p.secondsLeft) + " left"
	}
	return text
}

func rateText(perSecond float64) string {
	if perSecond < 10 {
		return fmt.Sprintf("%.1f/s", perSecond)
	}
	return countText(int(perSecond)) + "/s"
}

// secondsText rounds to whole seconds, and to no fewer than one.
func secondsText(seconds float64) string {
	const most = 1e9 // Many more would overflow a Duration.
	duration := time.Duration(min(seconds, most) * float64(time.Second))
	return max(duration.Round(time.Second), time.Second).String()
}

func timeText(t time.Time) string { return t.Local().Format(time.DateTime) }

// countText puts commas between the thousands.
func countText(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", countText(n/1000), n%1000)
}

// statusCounts are numbers of jobs by status.
type statusCounts map[tasks.Status]int

func countsOf(b tasks.Batch) statusCounts {
	return statusCounts{
		tasks.Solved:     b.Counts.Solved,
		tasks.OverLimit:  b.Counts.OverLimit,
		tasks.Unsolvable: b.Counts.Unsolvable,
		tasks.Invalid:    b.Counts.Invalid,
		tasks.Failed:     b.Counts.Failed,
		tasks.Canceled:   b.Counts.Canceled,
		tasks.Pending:    b.Total - b.Finished,
	}
}

func (c statusCounts) text() string {
	var parts []string
	for _, status := range tasks.Statuses() {
		if c[status] > 0 {
			parts = append(parts, countText(c[status])+" "+string(status))
		}
	}
	return strings.Join(parts, ", ")
}
