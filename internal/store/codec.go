package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A chunk's input and its outcomes have one encoding: a list of results, with
// boards in the first and without them in the second. Each field is a varint,
// or a varint length and that many bytes.
//
//	list   = count, result..., file name...
//	result = status, changes, [kind], line - last line, max moves, name, meta,
//	         [fault line, cause], [rows, cols, cells, param count, param...], path, error
//
// File names come last and stay out of the digest, so that a submit can be
// resumed from another folder or through a pipe.
const (
	newKind = 1 << iota
	newFile
	hasFault
	hasBoard
)

// storedStatuses gives each status its number. Its order is part of the format.
var storedStatuses = []tasks.Status{tasks.Pending, tasks.Solved, tasks.OverLimit, tasks.Unsolvable, tasks.Invalid, tasks.Failed}

var errDamaged = errors.New("it is damaged")

// An encoder reuses its memory from one list to the next.
type encoder struct {
	plain  []byte
	digest string // of the last list with boards
	packer packer
}

func (e *encoder) encode(results []tasks.Result, boards bool) string {
	out, files, last := appendInt(e.plain[:0], len(results)), []byte(nil), &tasks.Result{}
	for i := range results {
		r := &results[i]
		p, changes := &r.Puzzle, 0
		out = append(out, byte(slices.Index(storedStatuses, r.Status)), 0)
		at := len(out) - 1
		if p.Kind != last.Puzzle.Kind {
			if changes |= newKind; p.Kind == nil {
				out = appendText(out, "")
			} else {
				out = appendText(out, p.Kind.Name)
			}
		}
		if r.File != last.File || i == 0 {
			changes, files = changes|newFile, appendText(files, r.File)
		}
		out = appendText(appendText(appendInt(appendInt(out, r.Line-last.Line), r.MaxMoves), r.Name), r.Meta)
		if r.Fault != nil {
			changes, out = changes|hasFault, appendText(appendInt(out, r.Fault.Line), r.Fault.Cause)
		} else if boards {
			changes, out = changes|hasBoard, appendInt(appendText(appendInt(appendInt(out, p.Rows), p.Cols), p.Cells), len(p.Params))
			for _, param := range p.Params {
				out = appendInt(out, param)
			}
		}
		out = appendText(appendText(out, r.Path), r.Error)
		out[at], last = byte(changes), r
	}
	if boards {
		sum := sha256.Sum256(out)
		e.digest = hex.EncodeToString(sum[:12])
	}
	out = append(out, files...)
	e.plain = out
	return e.packer.pack(e.plain)
}

func appendInt(dst []byte, n int) []byte { return binary.AppendVarint(dst, int64(n)) }

func appendText[Text ~string | ~[]byte](dst []byte, text Text) []byte {
	return append(appendInt(dst, len(text)), text...)
}

// decodeChunk returns a stored chunk's results as they stand, in the memory of reuse.
func decodeChunk(reuse []tasks.Result, first tasks.JobID, fields hash, boards bool) ([]tasks.Result, error) {
	stored := fields["outcomes"]
	if stored != "" && !boards {
		return decode(reuse, first, stored)
	}
	results, err := decode(reuse, first, fields["input"])
	if err != nil || stored == "" {
		return results, err
	}
	outcomes, err := decode(nil, first, stored)
	if err == nil && len(outcomes) != len(results) {
		err = errDamaged
	}
	for i := 0; err == nil && i < len(results); i++ {
		results[i].Outcome = outcomes[i].Outcome
	}
	return results, err
}

func unreadableChunk(batch string, first int, cause error) error {
	return unreadable(batch, chunkFault(first, cause))
}

func chunkFault(first int, cause error) string {
	return fmt.Sprintf("the chunk from job %d: %v", first, cause)
}

func decode(reuse []tasks.Result, first tasks.JobID, stored string) ([]tasks.Result, error) {
	plain, err := unpack(stored)
	if err != nil {
		return nil, err
	}
	return decodePlain(reuse, first, plain)
}

func decodePlain(reuse []tasks.Result, first tasks.JobID, plain []byte) ([]tasks.Result, error) {
	d := decoder{data: plain}
	count := d.length()
	if count < 1 || count > chunk.MaxJobs {
		return nil, errDamaged
	}
	results := slices.Grow(reuse[:0], count)[:count]
	var kind *grid.Kind
	var fileStarts []int
	line := 0
	for i := range results {
		status, changes := int(d.byte()), d.byte()
		if changes&newKind != 0 {
			var err error
			if name := d.string(); name == "" {
				kind = nil
			} else if kind, err = solver.KindNamed(name); err != nil {
				return nil, fmt.Errorf("%w; upgrade puzzleq", err)
			}
		}
		if changes&newFile != 0 {
			fileStarts = append(fileStarts, i)
		}
		if status >= len(storedStatuses) || kind == nil && (storedStatuses[status].HasPath() || changes&hasBoard != 0) {
			return nil, errDamaged
		}
		line += d.int()
		r := &results[i]
		*r = tasks.Result{}
		r.ID, r.Puzzle.Kind, r.Status = tasks.JobID{Batch: first.Batch, Number: first.Number + i}, kind, storedStatuses[status]
		r.Line, r.MaxMoves, r.Name, r.Meta = line, d.int(), d.string(), d.bytes()
		if changes&hasFault != 0 {
			r.Fault = &tasks.Fault{Line: d.int(), Cause: d.string()}
		}
		if changes&hasBoard != 0 {
			r.Puzzle.Rows, r.Puzzle.Cols, r.Puzzle.Cells = d.int(), d.int(), d.bytes()
			for range d.length() {
				r.Puzzle.Params = append(r.Puzzle.Params, d.int())
			}
		}
		r.Path, r.Error = d.string(), d.string()
	}
	file := ""
	for i := range results {
		if len(fileStarts) > 0 && fileStarts[0] == i {
			file, fileStarts = d.string(), fileStarts[1:]
		}
		results[i].File = file
	}
	if d.damaged || d.at != len(plain) {
		return nil, errDamaged
	}
	return results, nil
}

// A decoder hands out parts of its data without copying. Past the end, it
// returns zeros and notes the damage.
type decoder struct {
	data    []byte
	at      int
	damaged bool
}

func (d *decoder) byte() byte {
	if d.at == len(d.data) {
		d.damaged = true
		return 0
	}
	d.at++
	return d.data[d.at-1]
}

func (d *decoder) int() int {
	n, size := binary.Varint(d.data[d.at:])
	if size <= 0 {
		d.damaged = true
		return 0
	}
	d.at += size
	return int(n)
}

// length reads a number of things that take at least a byte each.
func (d *decoder) length() int {
	n := d.int()
	if n < 0 || n > len(d.data)-d.at {
		d.damaged = true
		return 0
	}
	return n
}

func (d *decoder) bytes() []byte {
	n := d.length()
	if n == 0 {
		return nil
	}
	d.at += n
	return d.data[d.at-n : d.at : d.at]
}

func (d *decoder) string() string { return string(d.bytes()) }
