package tasks

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A Status is where a job stands.
type Status string

// The statuses. Canceled and Pending jobs have no result key.
const (
	Solved     Status = "solved"     // a shortest path within the move limit
	OverLimit  Status = "over_limit" // solvable, but only in more moves than the limit
	Unsolvable Status = "unsolvable" // proven to have no solution of any length
	Invalid    Status = "invalid"    // the puzzle is malformed
	Failed     Status = "failed"     // it spent its search budget, or kept crashing workers
	Canceled   Status = "canceled"   // its batch was canceled first
	Pending    Status = "pending"    // not finished
)

// Statuses returns every status, in the order that reports list them.
func Statuses() []Status {
	return []Status{Solved, OverLimit, Unsolvable, Invalid, Failed, Canceled, Pending}
}

// HasPath reports whether results of this status have a path and a number of moves.
func (s Status) HasPath() bool { return s == Solved || s == OverLimit }

// An Outcome is what became of a job.
type Outcome struct {
	Status Status
	Path   string // a shortest path, as grid.Kind.SplitPath describes
	Paths  int    // how many shortest paths there are, up to grid.MaxPaths; 0 unless the job has CountPaths and a path
	Error  string // why the job is Invalid or Failed
}

// Moves returns the number of moves in the path.
func (o *Outcome) Moves() int { return grid.CountMoves(o.Path) }

// A Result is a job and its outcome. The job's board is there only where it was
// asked for, or found by a Recipe; its kind and labels always are.
type Result struct {
	ID JobID
	Job
	Outcome
}

// A Filter selects results. Its zero value selects all.
type Filter struct {
	Statuses []Status // any of these, unless empty
	Moves    *Range   // a path of such a length, unless nil
}

// AddStatuses reads a list such as "failed,invalid", and fails with ErrInvalid.
func (f *Filter) AddStatuses(names string) error {
	for name := range strings.FieldsSeq(strings.ReplaceAll(names, ",", " ")) {
		if !slices.Contains(Statuses(), Status(name)) {
			return fmt.Errorf("%w status %.40q: the statuses are %s", ErrInvalid, name, Statuses())
		}
		f.Statuses = append(f.Statuses, Status(name))
	}
	return nil
}

// SetMoves reads a range as ParseRange does.
func (f *Filter) SetMoves(text string) error {
	span, err := ParseRange(text)
	f.Moves = &span
	return err
}

// Match reports whether the filter selects an outcome.
func (f *Filter) Match(o *Outcome) bool {
	if len(f.Statuses) > 0 && !slices.Contains(f.Statuses, o.Status) {
		return false
	}
	if f.Moves == nil {
		return true
	}
	return o.Status.HasPath() && f.Moves.Contains(o.Moves())
}

// A Range is the numbers from Min to Max, both included.
type Range struct{ Min, Max int }

// ParseRange reads "8..14", "8..", "..14" or "8", and fails with ErrInvalid.
func ParseRange(text string) (Range, error) {
	low, high, hasDots := strings.Cut(text, "..")
	if !hasDots {
		high = low
	}
	if hasDots && low == "" {
		low = "0"
	}
	if hasDots && high == "" {
		high = strconv.Itoa(math.MaxInt)
	}
	least, lowErr := strconv.Atoi(low)
	most, highErr := strconv.Atoi(high)
	if lowErr != nil || highErr != nil || least < 0 || most < least {
		return Range{}, fmt.Errorf("%w range %.40q: write 8..14, 8.., ..14 or 8", ErrInvalid, text)
	}
	return Range{Min: least, Max: most}, nil
}

// String returns the range as ParseRange reads it.
func (r Range) String() string {
	switch r.Max {
	case r.Min:
		return strconv.Itoa(r.Min)
	case math.MaxInt:
		return fmt.Sprintf("%d..", r.Min)
	}
	return fmt.Sprintf("%d..%d", r.Min, r.Max)
}

// Contains reports whether n is in the range.
func (r Range) Contains(n int) bool { return r.Min <= n && n <= r.Max }
