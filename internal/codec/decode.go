package codec

import (
	"encoding/json"
	"slices"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// Decode returns a stored list, numbered from first, in the memory of reuse.
// A kind that this program does not know comes with only its name.
func Decode(reuse []tasks.Result, first tasks.JobID, stored string) ([]tasks.Result, error) {
	plain, err := unpack(stored)
	if err != nil {
		return nil, err
	}
	return decodePlain(reuse, first, plain)
}

// DecodeWithBoards returns the jobs of a chunk's input, in the memory of reuse.
// Unless outcomes is empty, it gives each job its outcome from there.
func DecodeWithBoards(reuse []tasks.Result, first tasks.JobID, input, outcomes string) ([]tasks.Result, error) {
	jobs, err := Decode(reuse, first, input)
	if err != nil || outcomes == "" {
		return jobs, err
	}
	results, err := Decode(nil, first, outcomes)
	if err != nil {
		return nil, err
	}
	if len(results) != len(jobs) {
		return nil, ErrDamaged
	}
	for i := range jobs {
		jobs[i].Outcome = results[i].Outcome
		if jobs[i].Recipe != nil {
			jobs[i].Puzzle = results[i].Puzzle
		}
	}
	return jobs, nil
}

// A listDecoder keeps what one result of a list takes from those before it.
type listDecoder struct {
	cursor
	kind       *grid.Kind
	line       int
	fileStarts []int // the index of the first result of each file
}

func decodePlain(reuse []tasks.Result, first tasks.JobID, plain []byte) ([]tasks.Result, error) {
	d := listDecoder{cursor: cursor{data: plain}}
	count := d.length()
	if count < 1 || count > chunk.MaxJobs {
		return nil, ErrDamaged
	}
	results := slices.Grow(reuse[:0], count)[:count]
	for i := range results {
		r := &results[i]
		*r = tasks.Result{}
		r.ID = tasks.JobID{Batch: first.Batch, Number: first.Number + i}
		if err := d.readResult(r, i); err != nil {
			return nil, err
		}
	}
	d.readFileNames(results)
	if d.damaged || !d.atEnd() {
		return nil, ErrDamaged
	}
	return results, nil
}

func (d *listDecoder) readResult(r *tasks.Result, index int) error {
	status := int(d.byte())
	if status >= len(storedStatuses) {
		return ErrDamaged
	}
	r.Status = storedStatuses[status]

	flags := d.byte()
	if flags&newKind != 0 {
		d.kind = kindNamed(d.string())
	}
	needsKind := r.Status.HasPath() || flags&(hasBoard|hasRecipe) != 0
	if needsKind && d.kind == nil {
		return ErrDamaged
	}
	r.Puzzle.Kind = d.kind
	if flags&newFile != 0 {
		d.fileStarts = append(d.fileStarts, index)
	}

	d.line += d.int()
	r.Line = d.line
	r.MaxMoves = d.int()
	r.Name = d.string()
	r.Meta = d.bytes()
	if flags&hasFault != 0 {
		r.Fault = new(tasks.Fault)
		r.Fault.Line = d.int()
		r.Fault.Cause = d.string()
	}
	if flags&hasBoard != 0 {
		d.readBoard(&r.Puzzle.Board)
	}
	r.Path = d.string()
	r.Error = d.string()
	if flags&countsPaths != 0 {
		r.CountPaths = true
		r.Paths = d.int()
	}
	if flags&hasRecipe != 0 && json.Unmarshal(d.bytes(), &r.Recipe) != nil {
		return ErrDamaged
	}
	return nil
}

// kindNamed returns a kind with nothing but its name if this program does not know it.
func kindNamed(name string) *grid.Kind {
	if name == "" {
		return nil
	}
	kind, err := solver.KindNamed(name)
	if err != nil {
		return &grid.Kind{Name: name}
	}
	return kind
}

func (d *listDecoder) readBoard(board *grid.Board) {
	board.Rows = d.int()
	board.Cols = d.int()
	board.Cells = d.bytes()
	for range d.length() {
		board.Params = append(board.Params, d.int())
	}
}

func (d *listDecoder) readFileNames(results []tasks.Result) {
	starts := d.fileStarts
	file := ""
	for i := range results {
		if len(starts) > 0 && starts[0] == i {
			file = d.string()
			starts = starts[1:]
		}
		results[i].File = file
	}
}
