package codec

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

var firstJob = tasks.JobID{Batch: "b", Number: 41}

func sampleResults(t testing.TB) []tasks.Result {
	p, err := solver.NewPuzzle("rectangle", []string{"00", "01"}, 1, 1, 1, 1, 1, 2)
	if err != nil {
		t.Fatal(err)
	}
	results := []tasks.Result{{
		Job:     tasks.Job{Puzzle: p, File: "a", Line: 9, MaxMoves: tasks.NoLimit},
		Outcome: tasks.Outcome{Status: tasks.Solved, Path: "R"},
	}, {
		Job:     tasks.Job{File: "b", Line: 1, Fault: &tasks.Fault{Line: 2, Cause: "why"}},
		Outcome: tasks.Outcome{Status: tasks.Invalid, Error: "b:2: why"},
	}, {
		Job:     tasks.Job{Puzzle: p, Name: "n", Meta: json.RawMessage("[1]")},
		Outcome: tasks.Outcome{Status: tasks.Pending},
	}, {
		Job:     tasks.Job{Puzzle: p, CountPaths: true},
		Outcome: tasks.Outcome{Status: tasks.Solved, Path: "R", Paths: grid.MaxPaths},
	}}
	for i := range results {
		results[i].ID = tasks.JobID{Batch: firstJob.Batch, Number: firstJob.Number + i}
	}
	return results
}

var sameKind = cmp.Comparer(func(a, b *grid.Kind) bool { return a == b })

func TestResultsSurviveEncoding(t *testing.T) {
	want := sampleResults(t)
	stored, _ := new(Encoder).Input(want)
	got, err := Decode(nil, firstJob, stored)
	if diff := cmp.Diff(want, got, sameKind); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestTheBoardOfARecipeIsInTheOutcomesAlone(t *testing.T) {
	var e Encoder
	found := sampleResults(t)[:1]
	found[0].Recipe = &tasks.Recipe{Seed: 1 << 63, Density: new(0.1), Moves: tasks.Range{Max: math.MaxInt}, Effort: 9}
	pending := slices.Clone(found)
	pending[0].Outcome = tasks.Outcome{Status: tasks.Pending}
	pending[0].Puzzle.Board = grid.Board{}
	if !e.SameJobs(found, pending) {
		t.Error("the board has made it another job")
	}
	input, _ := e.Input(pending)
	for outcomes, want := range map[string][]tasks.Result{"": pending, e.Outcomes(found): found} {
		got, err := DecodeWithBoards(nil, firstJob, input, outcomes)
		if diff := cmp.Diff(want, got, sameKind); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestTheDigestIgnoresOnlyFileNames(t *testing.T) {
	var e Encoder
	jobs := sampleResults(t)
	_, original := e.Input(jobs)

	jobs[0].File = "elsewhere/a"
	if _, digest := e.Input(jobs); digest != original {
		t.Error("a file name changed the digest")
	}
	jobs[2].Name = "m"
	if _, digest := e.Input(jobs); digest == original {
		t.Error("a job's name did not change the digest")
	}
}

func TestAProgramWithOtherKindsHasTheSameJobs(t *testing.T) {
	_, err := solver.KindNamed("chess")
	withCause := func(cause string) []tasks.Result {
		return []tasks.Result{{Job: tasks.Job{Fault: &tasks.Fault{Line: 1, Cause: cause}}}}
	}
	var e Encoder
	if !e.SameJobs(withCause(err.Error()), withCause(`unknown kind "chess": the kinds are marble, pacman, rectangle`)) {
		t.Error("the list of kinds made another job")
	}
	if e.SameJobs(withCause(err.Error()), withCause(strings.Replace(err.Error(), "chess", "go", 1))) {
		t.Error("another unknown kind made the same job")
	}
}

func TestPackingAnyBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var p packer
	for _, size := range []int{1, 2, 11, 12, 300, blockSize, blockSize + 1, 3*blockSize + 7} {
		for _, symbols := range []int{1, 2, 20, 256} {
			plain := make([]byte, size)
			for i := range plain {
				plain[i] = byte(random.IntN(symbols))
			}
			if got, err := unpack(p.pack(plain)); err != nil || !bytes.Equal(got, plain) {
				t.Errorf("%d bytes of %d symbols came back changed: %v", size, symbols, err)
			}
		}
	}
}

func TestAnyChangedByteIsNoticed(t *testing.T) {
	stored, _ := new(Encoder).Input(sampleResults(t))
	for at := range len(stored) {
		changed := []byte(stored)
		changed[at]++
		for _, damaged := range []string{string(changed), stored[:at]} {
			if _, err := Decode(nil, firstJob, damaged); err == nil {
				t.Errorf("damage at byte %d passed", at)
			}
		}
	}
	newer := string([]byte{version + 1}) + stored[1:]
	if _, err := Decode(nil, firstJob, newer); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer format: got %v, want advice to upgrade", err)
	}
}

// The checksum refuses nearly all that a fuzzer makes, so this also feeds the layers behind it.
func FuzzDecode(f *testing.F) {
	var e Encoder
	input, _ := e.Input(sampleResults(f))
	f.Add([]byte(input))
	f.Add(bytes.Clone(e.plain))
	f.Add([]byte(e.Outcomes(sampleResults(f))))
	f.Add(bytes.Clone(e.plain))
	packed := e.packer.pack(bytes.Repeat([]byte("..#.#"), 100))
	f.Add([]byte(packed[1 : len(packed)-crc32.Size]))

	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = Decode(nil, firstJob, string(data))
		_, _ = unpackBlocks(data)
		results, err := decodePlain(nil, firstJob, data)
		if err != nil {
			return
		}
		for i := range results {
			results[i].Puzzle.Board = grid.Board{}
		}
		again, err := Decode(nil, firstJob, new(Encoder).Outcomes(results))
		if diff := cmp.Diff(results, again, sameKind); err != nil || diff != "" {
			t.Error(err, diff)
		}
	})
}
