// Package codec encodes a chunk's input and outcomes for storage. It needs no Redis.
//
// Both have one encoding: a list of results, with boards in the input and without them in
// the outcomes. Each field is a varint, or a varint length and that many bytes.
//
//	list   = count, result..., file name...
//	result = status, flags, [kind], line - last line, max moves, name, meta,
//	         [fault line, cause], [rows, cols, cells, param count, param...], path, error, [paths], [recipe]
//
// A recipe is JSON. The board of its job is part of the outcome, and so is in the outcomes and not in the input.
// The flags say which of the parts in brackets are there. File names come last and stay out
// of the digest, so that a submit can be resumed from another folder or through a pipe.
// The list is then packed, as pack.go describes.
package codec

import (
	"errors"

	"github.com/puzzleq/puzzleq/tasks"
)

// version is the first byte of every packed list.
const version = 1

// ErrDamaged is stored data that fails its checksum or makes no sense.
var ErrDamaged = errors.New("it is damaged")

// The flags of a result.
const (
	newKind = 1 << iota // Its kind is not that of the result before it.
	newFile             // Its file is the next of the file names.
	hasFault
	hasBoard
	countsPaths // Its job has CountPaths. Format 1 has no such job.
	hasRecipe   // Nor has it one of these.
)

// storedStatuses gives each status its number. Its order is part of the format.
var storedStatuses = []tasks.Status{
	tasks.Pending, tasks.Solved, tasks.OverLimit, tasks.Unsolvable, tasks.Invalid, tasks.Failed,
}
