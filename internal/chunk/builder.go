package chunk

import (
	"slices"
	"sync"

	"github.com/puzzleq/puzzleq/tasks"
)

// A builder gathers one chunk, as Pending results with their own copies of the boards.
type builder struct {
	results []tasks.Result
	cells   []byte // of all the boards
	size    int    // the bytes of cells and labels
}

// spareBuilders saves each chunk from growing memory of its own.
var spareBuilders sync.Pool

// newBuilder returns an empty builder.
func newBuilder() *builder {
	b, ok := spareBuilders.Get().(*builder)
	if !ok {
		return new(builder)
	}
	b.reset()
	return b
}

// release gives up the builder and its results, so that a later chunk may use their memory.
// One that a very large board has grown is not kept, since each chunk of small boards might come to hold such a one.
func (b *builder) release() {
	if cap(b.cells) <= 2*maxBytes {
		spareBuilders.Put(b)
	}
}

func (b *builder) full(byteLimit int) bool {
	return len(b.results) == MaxJobs || b.size >= byteLimit
}

// reset empties the builder and keeps its memory.
func (b *builder) reset() {
	// The memory is in another core's cache. Clearing it in one pass is faster than a cache miss for each job.
	clear(b.results)
	clear(b.cells)
	*b = builder{results: b.results[:0], cells: b.cells[:0]}
}

func (b *builder) add(id tasks.JobID, job *tasks.Job) {
	compactMeta(job)
	start := len(b.cells)
	b.cells = grow(b.cells, len(job.Puzzle.Cells), maxBytes)
	b.cells = append(b.cells, job.Puzzle.Cells...)
	job.Puzzle.Cells = slices.Clip(b.cells[start:])
	b.size += JobBytes(job)
	b.results = grow(b.results, 1, MaxJobs)
	b.results = append(b.results, tasks.Result{ID: id, Job: *job, Outcome: tasks.Outcome{Status: tasks.Pending}})
}

// grow makes room for more items. It takes larger steps than append does, because
// earlier jobs still point into the old array, so it cannot be freed.
func grow[T any](items []T, more, usualMax int) []T {
	needed := len(items) + more
	if needed <= cap(items) {
		return items
	}
	capacity := max(needed, min(16*len(items), usualMax))
	return append(make([]T, 0, capacity), items...)
}

// JobBytes returns the size of the parts of a job that can be large. Limits on memory count these.
func JobBytes(job *tasks.Job) int { return len(job.Puzzle.Cells) + len(job.Name) + len(job.Meta) }
