package codec

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// digestBytes is how much of a SHA-256 sum a digest keeps.
const digestBytes = 12

// An Encoder reuses its memory from one list to the next. Its zero value is ready.
type Encoder struct {
	plain  []byte // the last list, before it was packed
	packer packer
}

// Input encodes jobs with their boards. The digest is the same for the same jobs,
// whatever their files are called.
func (e *Encoder) Input(jobs []tasks.Result) (stored, digest string) {
	files := e.startList(jobs, true)
	sum := sha256.Sum256(e.plain)
	return e.finishList(files), hex.EncodeToString(sum[:digestBytes])
}

// listOfKinds starts the part of a fault's cause that depends on which kinds the submitting program knew.
const listOfKinds = ": the kinds are "

// SameJobs reports whether two lists have the same jobs, whatever their outcomes and files.
func (e *Encoder) SameJobs(a, b []tasks.Result) bool {
	return e.sumOfJobs(a) == e.sumOfJobs(b)
}

func (e *Encoder) sumOfJobs(results []tasks.Result) [sha256.Size]byte {
	jobs := slices.Clone(results)
	for i := range jobs {
		jobs[i].File = ""
		jobs[i].Outcome = tasks.Outcome{Status: tasks.Pending}
		if fault := jobs[i].Fault; fault != nil {
			cause, _, _ := strings.Cut(fault.Cause, listOfKinds)
			jobs[i].Fault = &tasks.Fault{Line: fault.Line, Cause: cause}
		}
	}
	e.startList(jobs, true)
	return sha256.Sum256(e.plain)
}

// Outcomes encodes results without the boards that their input has.
func (e *Encoder) Outcomes(results []tasks.Result) string {
	files := e.startList(results, false)
	return e.finishList(files)
}

// startList leaves in e.plain all of a list but its file names, which it returns.
func (e *Encoder) startList(results []tasks.Result, isInput bool) (files []byte) {
	out := appendInt(e.plain[:0], len(results))
	last := &tasks.Result{}
	for i := range results {
		r := &results[i]
		var flags byte
		if r.KindName() != last.KindName() {
			flags |= newKind
		}
		if i == 0 || r.File != last.File {
			flags |= newFile
			files = appendText(files, r.File)
		}
		if r.Fault != nil {
			flags |= hasFault
		} else if storesBoard(r, isInput) {
			flags |= hasBoard
		}
		if r.Recipe != nil {
			flags |= hasRecipe
		}
		if r.CountPaths {
			flags |= countsPaths
		}
		out = appendResult(out, r, flags, last.Line)
		last = r
	}
	e.plain = out
	return files
}

func storesBoard(r *tasks.Result, isInput bool) bool {
	if r.Recipe != nil {
		return !isInput && r.Status.HasPath()
	}
	return isInput
}

func (e *Encoder) finishList(files []byte) string {
	e.plain = append(e.plain, files...)
	return e.packer.pack(e.plain)
}

func appendResult(out []byte, r *tasks.Result, flags byte, lastLine int) []byte {
	status := slices.Index(storedStatuses, r.Status)
	out = append(out, byte(status), flags)
	if flags&newKind != 0 {
		out = appendText(out, r.KindName())
	}
	out = appendInt(out, r.Line-lastLine)
	out = appendInt(out, r.MaxMoves)
	out = appendText(out, r.Name)
	out = appendText(out, r.Meta)
	if flags&hasFault != 0 {
		out = appendInt(out, r.Fault.Line)
		out = appendText(out, r.Fault.Cause)
	}
	if flags&hasBoard != 0 {
		out = appendBoard(out, &r.Puzzle.Board)
	}
	out = appendText(out, r.Path)
	out = appendText(out, r.Error)
	if flags&countsPaths != 0 {
		out = appendInt(out, r.Paths)
	}
	if flags&hasRecipe != 0 {
		recipe, _ := json.Marshal(r.Recipe) // It cannot fail once the recipe has passed its Check.
		out = appendText(out, recipe)
	}
	return out
}

func appendBoard(out []byte, board *grid.Board) []byte {
	out = appendInt(out, board.Rows)
	out = appendInt(out, board.Cols)
	out = appendText(out, board.Cells)
	out = appendInt(out, len(board.Params))
	for _, param := range board.Params {
		out = appendInt(out, param)
	}
	return out
}

func appendInt(out []byte, n int) []byte { return binary.AppendVarint(out, int64(n)) }

func appendText[Text ~string | ~[]byte](out []byte, text Text) []byte {
	out = appendInt(out, len(text))
	return append(out, text...)
}
