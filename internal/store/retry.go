package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/codec"
	"github.com/puzzleq/puzzleq/tasks"
)

var (
	restartStep = loadStep("restart")
	reopenStep  = loadStep("reopen")
)

// Restart lets the chunks of a canceled or damaged batch be claimed again, and raises any batch's
// search budget to at least maxStates. It returns the time of that, on Redis's clock.
// Workers have dropped the tasks that were sent before then, so the caller should Reclaim their chunks.
func (s *Store) Restart(ctx context.Context, ref Ref, maxStates int) (time.Time, error) {
	args := named{"max_states": strconv.Itoa(maxStates)}
	reply, err := s.runForFields(ctx, batchCall(restartStep, ref, noChunk, args))
	if err != nil {
		return time.Time{}, err
	}
	return reply.time("now"), s.UpdateIndex(ctx, ref.ID)
}

// NextFailedChunk returns the first job of the first chunk with failed jobs that starts after a job.
func (s *Store) NextFailedChunk(ctx context.Context, ref Ref, after int) (first int, found bool, err error) {
	firsts, err := s.conn.Client.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: ref.failedKey(), Start: after + 1, Stop: "+inf", ByScore: true, Count: 1,
	}).Result()
	if err != nil || len(firsts) == 0 {
		return 0, false, s.conn.Explain(ctx, err)
	}
	first, err = strconv.Atoi(firsts[0])
	return first, err == nil, err
}

// Reopen makes the failed jobs of a finished chunk pending again, and removes their result
// keys. It returns the chunk, which needs a task, unless another caller has just reopened it.
func (s *Store) Reopen(ctx context.Context, ref Ref, first int) ([]WaitingChunk, error) {
	stored, err := s.conn.Client.HGet(ctx, ref.chunkKey(first), "outcomes").Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, s.conn.Explain(ctx, err)
	}
	results, err := codec.Decode(nil, tasks.JobID{Batch: ref.ID, Number: first}, stored)
	if err != nil {
		return nil, unreadableError(ref.ID, chunkDamage(first, err))
	}
	var resultKeys []string
	for i := range results {
		if results[i].Status == tasks.Failed {
			results[i].Outcome = tasks.Outcome{Status: tasks.Pending}
			resultKeys = append(resultKeys, resultKey(results[i].ID))
		}
	}
	if len(resultKeys) == 0 {
		return nil, nil
	}

	keysForStep := resultKeys
	if s.conn.IsCluster() {
		keysForStep = nil
	}
	waiting, err := s.runForChunks(ctx, batchCall(reopenStep, ref, first, named{
		"old_outcomes": stored,
		"new_outcomes": new(codec.Encoder).Outcomes(results),
		"jobs":         strconv.Itoa(len(resultKeys)),
		"result_keys":  jsonList(keysForStep),
	}))
	if err != nil {
		return nil, err
	}
	if s.conn.IsCluster() && len(waiting) > 0 {
		// These go before the caller sends the chunk's task. Only a delay of
		// seconds here could let a worker write new keys first, which would then be lost.
		if err := s.unlinkInCluster(ctx, resultKeys); err != nil {
			return nil, err
		}
	}
	return waiting, nil
}
