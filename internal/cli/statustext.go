package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

// table aligns the tab-separated lines that fill writes.
func table(fill func(row func(cells ...string))) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fill(func(cells ...string) { fmt.Fprintln(w, strings.Join(cells, "\t")) })
	_ = w.Flush() // a strings.Builder cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}

func countsOf(b tasks.Batch) map[tasks.Status]int {
	c := b.Counts
	return map[tasks.Status]int{
		tasks.Solved: c.Solved, tasks.OverLimit: c.OverLimit, tasks.Unsolvable: c.Unsolvable,
		tasks.Invalid: c.Invalid, tasks.Failed: c.Failed, tasks.Canceled: c.Canceled, tasks.Pending: b.Total - b.Finished,
	}
}

func batchText(b tasks.Batch) string {
	text := table(func(row func(...string)) {
		row("batch", b.ID)
		row("state", string(b.State))
		if b.Stalled != "" {
			row("stalled", output.Printable(b.Stalled))
		}
		if b.State == tasks.StateSubmitting {
			row("progress", grouped(b.Finished)+" finished of "+grouped(b.Total)+" submitted so far")
		} else {
			row("progress", progressText(b.Finished-b.Counts.Canceled, b.Total, b.JobsPerSecond, !b.State.Ended()))
		}
		row("jobs", cmp.Or(countsText(countsOf(b)), "none"))
		row("priority", string(b.Priority))
		row("created", timeText(b.CreatedAt))
		if !b.ExpiresAt.IsZero() {
			row("expires", timeText(b.ExpiresAt))
		}
	})
	if len(b.Histogram) > 0 {
		text += "\n\n" + histogramText(b.Histogram)
	}
	return text
}

func timeText(t time.Time) string { return t.Local().Format(time.DateTime) }

// histogramText merges buckets until they fit a screen.
func histogramText(buckets []tasks.Bucket) string {
	const mostRows, width = 24, 40
	low, high := buckets[0].Min, buckets[len(buckets)-1]
	span := high.Max - high.Min + 1 // every narrower bucket nests in a multiple of this
	span *= (high.Max-low)/(span*mostRows) + 1
	jobs, most := make([]int, high.Max/span-low/span+1), 0
	for _, bucket := range buckets {
		at := bucket.Min/span - low/span
		jobs[at] += bucket.Jobs
		most = max(most, jobs[at])
	}
	return table(func(row func(...string)) {
		row("MOVES", "JOBS", "")
		for i, count := range jobs {
			moves := fmt.Sprint((low/span + i) * span)
			if span > 1 {
				moves += fmt.Sprint("..", (low/span+i+1)*span-1)
			}
			row(moves, grouped(count), strings.Repeat("█", (count*width+most-1)/most))
		}
	})
}

func systemText(all system) string {
	batches, workers := "No batches.", "No worker is alive."
	if len(all.Batches) > 0 {
		batches = table(func(row func(...string)) {
			row("BATCH", "STATE", "FINISHED", "TOTAL", "RATE", "LEFT", "CREATED")
			for _, b := range all.Batches {
				rate, left, created := "-", "-", "-"
				if b.JobsPerSecond > 0 {
					rate = rateText(b.JobsPerSecond)
				}
				if b.SecondsLeft > 0 {
					left = secondsText(b.SecondsLeft)
				}
				if !b.CreatedAt.IsZero() {
					created = timeText(b.CreatedAt)
				}
				if b.Stalled != "" && b.Stalled != all.Stalled {
					created += "  " + output.Printable(b.Stalled)
				}
				row(b.ID, cmp.Or(string(b.State), "unreadable"), grouped(b.Finished), grouped(b.Total), rate, left, created)
			}
		})
	}
	if len(all.Workers) > 0 {
		workers = table(func(row func(...string)) {
			row("WORKER", "HOST", "PID", "BUSY", "JOBS", "RATE", "STARTED")
			for _, w := range all.Workers {
				row(output.Printable(w.ID), output.Printable(w.Host), fmt.Sprint(w.PID), fmt.Sprintf("%d of %d", w.Busy, w.Concurrency),
					grouped(w.Jobs), rateText(w.JobsPerSecond), timeText(w.StartedAt))
			}
		})
	}
	backlog := "Backlog: " + grouped(all.Backlog.Jobs) + " jobs"
	if all.Backlog.Seconds > 0 {
		backlog += ", about " + secondsText(all.Backlog.Seconds)
	}
	if all.Stalled != "" && (all.Backlog.Jobs > 0 || len(all.Workers) > 0 || all.Workers == nil) {
		backlog += "\nNothing is moving: " + all.Stalled
	}
	return batches + "\n\n" + workers + "\n\n" + backlog
}
