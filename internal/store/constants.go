package store

import (
	"strconv"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
)

// luaConstants returns the Lua literal for each const.NAME, so that no number or name stands in both languages.
func luaConstants() named {
	milliseconds := func(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }
	return named{
		"format":             strconv.Itoa(Format),
		"changedChannel":     strconv.Quote(changedChannel),
		"codeGone":           strconv.Quote(codeGone),
		"codeConflict":       strconv.Quote(codeConflict),
		"codeOtherInput":     strconv.Quote(codeOtherInput),
		"codeUnreadable":     strconv.Quote(codeUnreadable),
		"codeInputLost":      strconv.Quote(codeInputLost),
		"codeLeaseLost":      strconv.Quote(codeLeaseLost),
		"frontQueue":         strconv.Quote(string(FrontQueue)),
		"startSuffix":        strconv.Quote(startSuffix),
		"fewTickets":         strconv.Itoa(fewTickets),
		"maxTickets":         strconv.Itoa(maxTickets),
		"smallInputBytes":    strconv.Itoa(smallInputBytes),
		"readBytes":          strconv.Itoa(readBytes),
		"purgeLimit":         strconv.Itoa(purgeLimit),
		"maxChunkJobs":       strconv.Itoa(chunk.MaxJobs),
		"reclaimLimit":       strconv.Itoa(reclaimLimit),
		"deadWorkerLimit":    strconv.Itoa(deadWorkerLimit),
		"leaseMillis":        milliseconds(leaseDuration),
		"rateWindowMillis":   milliseconds(rateWindow),
		"aliveMillis":        milliseconds(aliveDuration),
		"fullMillis":         milliseconds(fullDuration),
		"sweepGapMillis":     milliseconds(sweepGap),
		"sweepDelayMillis":   milliseconds(maxSweepDelay),
		"maxClockSkewMillis": milliseconds(maxClockSkew),
	}
}
