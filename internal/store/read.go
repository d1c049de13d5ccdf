package store

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/codec"
	"github.com/puzzleq/puzzleq/tasks"
)

var readStep = loadStep("read")

// ReadParams say which chunk to read, and how.
type ReadParams struct {
	Ref    Ref
	First  int            // the number of the chunk's first job
	Boards bool           // read the jobs' boards too
	Final  bool           // read no results unless every job of the chunk has its last status
	Reuse  []tasks.Result // memory for the results, if there is any
}

// A Chunk is one chunk's results, with the state of its batch at the same moment.
type Chunk struct {
	Results  []tasks.Result // empty if PastEnd, or if the caller asked for Final and the chunk is unfinished
	PastEnd  bool           // the batch has no job of that number so far
	Sealed   bool           // the batch has all its jobs
	Canceled bool
}

// Read returns one chunk as it stands.
func (s *Store) Read(ctx context.Context, params ReadParams) (Chunk, error) {
	reply, err := s.runForFields(ctx, batchCall(readStep, params.Ref, params.First, named{
		"boards": strconv.FormatBool(params.Boards),
		"final":  strconv.FormatBool(params.Final),
	}))
	if err != nil {
		return Chunk{}, err
	}
	chunk := Chunk{PastEnd: reply.has("past"), Sealed: reply.has("sealed"), Canceled: reply.has("canceled")}
	if chunk.PastEnd || reply.has("unfinished") {
		return chunk, nil
	}

	first := tasks.JobID{Batch: params.Ref.ID, Number: params.First}
	if reply.has("outcomes") && !params.Boards {
		chunk.Results, err = codec.Decode(params.Reuse, first, reply["outcomes"])
	} else {
		chunk.Results, err = codec.DecodeWithBoards(params.Reuse, first, reply["input"], reply["outcomes"])
	}
	if err != nil {
		return Chunk{}, unreadableError(first.Batch, chunkDamage(first.Number, err))
	}
	if chunk.Canceled {
		cancelPending(chunk.Results)
	}
	return chunk, nil
}

// cancelPending gives jobs the status canceled. That is never stored, since a retry undoes it.
func cancelPending(results []tasks.Result) {
	for i := range results {
		if results[i].Status == tasks.Pending {
			results[i].Status = tasks.Canceled
		}
	}
}

// ChunkOf returns the first job of the last chunk that starts at or before a job, or 1 if there is none.
func (s *Store) ChunkOf(ctx context.Context, ref Ref, job int) (int, error) {
	firsts, err := s.conn.Client.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: ref.chunksKey(), Start: job, Stop: 1, ByScore: true, Rev: true, Count: 1,
	}).Result()
	if err != nil {
		return 0, s.conn.Explain(ctx, err)
	}
	if len(firsts) == 0 {
		return 1, nil
	}
	return strconv.Atoi(firsts[0])
}
