package store

import (
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

// The totals of work done are these fields of systemKey.
const (
	recoveriesField = "recoveries"
	resultsPrefix   = "results:" // then KIND:STATUS
	solveTimePrefix = "micros:"  // then KIND
)

func incrementsOf(done tasks.Totals) increments {
	amounts := increments{recoveriesField: int64(done.Recoveries)}
	for key, count := range done.Results {
		amounts[resultsPrefix+key.Kind+":"+string(key.Status)] = int64(count)
	}
	for kind, took := range done.SolveTime {
		amounts[solveTimePrefix+kind] = took.Microseconds()
	}
	return amounts
}

func totalsOf(system fields) tasks.Totals {
	totals := tasks.Totals{
		Results:    map[tasks.KindStatus]int{},
		SolveTime:  map[string]time.Duration{},
		Recoveries: system.int(recoveriesField),
	}
	for field := range system {
		if key, ok := strings.CutPrefix(field, resultsPrefix); ok {
			kind, status, _ := strings.Cut(key, ":")
			totals.Results[tasks.KindStatus{Kind: kind, Status: tasks.Status(status)}] = system.int(field)
		}
		if kind, ok := strings.CutPrefix(field, solveTimePrefix); ok {
			totals.SolveTime[kind] = time.Duration(system.int64(field)) * time.Microsecond
		}
	}
	return totals
}
