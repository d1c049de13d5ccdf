package verify

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"sync"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/codec"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A puzzle is solved when its first attempt is judged.
type puzzle struct {
	tasks.Result
	solving sync.Once
}

// solve leaves the puzzle pending if the context ends.
func (p *puzzle) solve(ctx context.Context, s *solver.Solver) {
	p.solving.Do(func() { _ = chunk.Solve(ctx, s, &p.Result) })
}

// A puzzleList is puzzles that can be gone through several times, in flat memory.
type puzzleList struct {
	count  int
	chunks spool // each is its length and its encoding

	seed   maphash.Seed
	hashes spool // of the names
}

func (l *puzzleList) Close() error { return errors.Join(l.chunks.Close(), l.hashes.Close()) }

func (l *puzzleList) fill(ctx context.Context, jobs iter.Seq2[tasks.Job, error]) error {
	l.seed = maphash.MakeSeed()
	var encoder codec.Encoder
	return chunk.Cut("local", jobs, func(results []tasks.Result) error {
		l.count += len(results)
		var hashes []byte
		for i := range results {
			if name := results[i].Name; name != "" {
				hashes = binary.LittleEndian.AppendUint64(hashes, maphash.String(l.seed, name))
			}
		}
		_, hashesErr := l.hashes.Write(hashes)
		encoded, _ := encoder.Input(results)
		_, chunkErr := l.chunks.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(encoded))), encoded...))
		return errors.Join(ctx.Err(), hashesErr, chunkErr)
	})
}

// all yields each puzzle anew, and the caller may keep it.
func (l *puzzleList) all(yield func(*puzzle, error) bool) {
	r := l.chunks.open()
	var results []tasks.Result
	for number := 1; number <= l.count; number += len(results) {
		encoded, err := readChunk(r)
		if err == nil {
			results, err = codec.Decode(results, tasks.JobID{Batch: "local", Number: number}, encoded)
		}
		if err != nil {
			yield(nil, fmt.Errorf("cannot read the puzzles again: %w", err))
			return
		}
		for i := range results {
			if !yield(&puzzle{Result: results[i]}, nil) {
				return
			}
		}
	}
}

func readChunk(r io.Reader) (string, error) {
	var length uint64
	if err := binary.Read(r, binary.LittleEndian, &length); err != nil {
		return "", err
	}
	encoded := make([]byte, length)
	_, err := io.ReadFull(r, encoded)
	return string(encoded), err
}

// describeSharedNames names two puzzles that have the same name, or returns "" if there are none.
func (l *puzzleList) describeSharedNames() (string, error) {
	shared, repeats := l.repeatedHash()
	if repeats == 0 {
		return "", nil
	}
	first := 0
	for p, err := range l.all {
		if err != nil {
			return "", err
		}
		if p.Name == "" || maphash.String(l.seed, p.Name) != shared {
			continue
		}
		if first != 0 {
			const text = "puzzles %d and %d are both named %.60q (repeated names: %d); " +
				"the answers of such a name go to its puzzles in order, so reordered ones are scored wrongly"
			return fmt.Sprintf(text, first, p.ID.Number, p.Name, repeats), nil
		}
		first = p.ID.Number
	}
	return "", nil
}

// repeatedHash returns one hash that comes again, and how many do. It looks at one share of them in each pass.
func (l *puzzleList) repeatedHash() (hash uint64, repeats int) {
	const hashesPerPass = 200_000
	passes := uint64(l.count/hashesPerPass + 1)
	seen := map[uint64]struct{}{}
	for pass := range passes {
		clear(seen)
		r := l.hashes.open()
		var record [8]byte
		for {
			if _, err := io.ReadFull(r, record[:]); err != nil {
				break
			}
			next := binary.LittleEndian.Uint64(record[:])
			if next%passes != pass {
				continue
			}
			if _, again := seen[next]; again {
				hash = next
				repeats++
			}
			seen[next] = struct{}{}
		}
	}
	return hash, repeats
}
