package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

func batchText(b tasks.Batch) string {
	var t table
	t.add("batch", b.ID)
	t.add("state", string(b.State))
	if b.Stalled != "" {
		t.add("stalled", output.Printable(batchStallText(b)))
	}
	t.add("progress", batchProgressText(b))
	t.add("jobs", cmp.Or(countsOf(b).text(), "none"))
	t.add("priority", string(b.Priority))
	t.add("created", timeText(b.CreatedAt))
	if !b.ExpiresAt.IsZero() {
		t.add("expires", timeText(b.ExpiresAt))
	}
	if len(b.Histogram) == 0 {
		return t.text()
	}
	return t.text() + "\n\n" + histogramText(b.Histogram)
}

func batchProgressText(b tasks.Batch) string {
	if b.State == tasks.StateSubmitting {
		return countText(b.Finished) + " finished of " + countText(b.Total) + " submitted so far"
	}
	p := progress{done: b.Finished - b.Counts.Canceled, total: b.Total}
	if b.Stalled == "" { // In an outage, the rate is that from before it.
		p.perSecond = b.JobsPerSecond
		p.secondsLeft = b.SecondsLeft
	}
	return p.text()
}

// histogramText merges buckets until they fit a screen.
func histogramText(buckets []tasks.Bucket) string {
	const mostRows, barWidth = 24, 40
	first, last := buckets[0], buckets[len(buckets)-1]

	// A row spans a multiple of the widest bucket, so that every bucket falls wholly in one row.
	widest := last.Max - last.Min + 1
	span := widest * ((last.Max-first.Min)/(widest*mostRows) + 1)
	start := first.Min - first.Min%span
	jobs := make([]int, (last.Max-start)/span+1)
	for _, bucket := range buckets {
		jobs[(bucket.Min-start)/span] += bucket.Jobs
	}

	most := slices.Max(jobs)
	var t table
	t.add("MOVES", "JOBS", "")
	for row, count := range jobs {
		low := start + row*span
		moves := strconv.Itoa(low)
		if span > 1 {
			moves = fmt.Sprintf("%d..%d", low, low+span-1)
		}
		length := (count*barWidth + most - 1) / most // It is rounded up, so that a single job shows.
		t.add(moves, countText(count), strings.Repeat("█", length))
	}
	return t.text()
}

func systemText(all system) string {
	return batchesText(all) + "\n\n" + workersText(all.Overview) + "\n\n" + backlogText(all.Overview)
}

func batchesText(all system) string {
	if len(all.Batches) == 0 && all.filtered {
		return "No batches match."
	}
	if len(all.Batches) == 0 {
		return "No batches."
	}
	var t table
	t.add("BATCH", "STATE", "FINISHED", "TOTAL", "RATE", "LEFT", "CREATED")
	for _, b := range all.Batches {
		rate := "-"
		if b.JobsPerSecond > 0 {
			rate = rateText(b.JobsPerSecond)
		}
		left := "-"
		if b.SecondsLeft > 0 {
			left = secondsText(b.SecondsLeft)
		}
		created := "-"
		if !b.CreatedAt.IsZero() {
			created = timeText(b.CreatedAt)
		}
		if b.Stalled != "" && b.Stalled != all.Stalled {
			created += "  " + output.Printable(batchStallText(b))
		}
		state := cmp.Or(string(b.State), "unreadable")
		t.add(b.ID, state, countText(b.Finished), countText(b.Total), rate, left, created)
	}
	if all.More {
		return t.text() + "\n" + leftOutText(all)
	}
	return t.text()
}

func leftOutText(all system) string {
	if all.filtered {
		return "More batches match. Raise --limit to see them."
	}
	which := "none running or submitting"
	if all.moreUnfinished {
		which = "some running or submitting"
	}
	return fmt.Sprintf("Not shown: %s more, %s. Use --limit N or --state STATE.", countText(all.leftOut), which)
}

// workersCanReport is false while Redis takes no heartbeats. An empty list of workers then says nothing about them.
func workersCanReport(o tasks.Overview) bool {
	return o.Stalled != tasks.ErrUnavailable.Error() && !strings.HasPrefix(o.Stalled, tasks.ErrReadOnly.Error())
}

func workersText(o tasks.Overview) string {
	if len(o.Workers) == 0 && !workersCanReport(o) {
		return "Workers cannot report to Redis."
	}
	if len(o.Workers) == 0 {
		return "No worker is alive."
	}
	var t table
	t.add("WORKER", "HOST", "PID", "BUSY", "JOBS", "RATE", "STARTED")
	for _, w := range o.Workers {
		t.add(
			output.Printable(w.ID),
			output.Printable(w.Host),
			strconv.Itoa(w.PID),
			fmt.Sprintf("%d of %d", w.Busy, w.Concurrency),
			countText(w.Jobs),
			rateText(w.JobsPerSecond),
			timeText(w.StartedAt),
		)
	}
	return t.text()
}

func backlogText(o tasks.Overview) string {
	text := "Backlog: " + countText(o.Backlog.Jobs) + " jobs"
	if o.Backlog.Seconds > 0 {
		text += ", about " + secondsText(o.Backlog.Seconds)
	}
	// Having no worker is no trouble while there is no work.
	atRest := workersCanReport(o) && len(o.Workers) == 0 && o.Backlog.Jobs == 0
	if o.Stalled != "" && !atRest {
		text += "\nNothing is moving: " + stallText(o.Stalled)
	}
	return text
}
