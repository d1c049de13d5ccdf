package store

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/codec"
	"github.com/puzzleq/puzzleq/tasks"
)

var (
	restartStep = loadStep("restart")
	reopenStep  = loadStep("reopen")
)

// Restart lets the chunks of a canceled or damaged batch be claimed again, and raises any batch's
// search budget to at least maxStates. It returns the batch as it then is.
func (s *Store) Restart(ctx context.Context, id string, maxStates int) (Record, []Ticket, error) {
	args := named{"max_states": strconv.Itoa(maxStates)}
	reply, err := s.runForFields(ctx, batchCall(restartStep, Ref{ID: id}, args))
	if err != nil {
		return Record{}, nil, err
	}
	record := recordOf(id, reply)
	return record, ticketsOf(id, reply), s.UpdateIndex(ctx, record)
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

// Reopen makes the failed jobs of a chunk pending again, and removes their result
// keys. It does nothing if another caller has just reopened the chunk.
func (s *Store) Reopen(ctx context.Context, ref Ref, first int) ([]Ticket, error) {
	stored, err := s.conn.Client.HGet(ctx, ref.chunkKey(first), "outcomes").Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, s.conn.Explain(ctx, err)
	}
	results, err := codec.Decode(nil, tasks.JobID{Batch: ref.ID, Number: first}, stored)
	if err != nil {
		return nil, unreadableError(ref.ID, chunkDamage(first, err))
	}
	var failed []tasks.JobID
	var resultKeys []string
	for i := range results {
		if results[i].Status == tasks.Failed {
			results[i].Outcome = tasks.Outcome{Status: tasks.Pending}
			failed = append(failed, results[i].ID)
			resultKeys = append(resultKeys, resultKey(results[i].ID))
		}
	}
	if len(failed) == 0 {
		return nil, nil
	}

	if s.conn.IsCluster() {
		// The keys go first, since a worker may claim the chunk the moment that it waits.
		if err := s.unlinkInCluster(ctx, resultKeys); err != nil {
			return nil, err
		}
		resultKeys = nil
	}
	reply, err := s.runForFields(ctx, batchCall(reopenStep, ref, named{
		"first":        strconv.Itoa(first),
		"old_outcomes": stored,
		"new_outcomes": new(codec.Encoder).Outcomes(results),
		"jobs":         strconv.Itoa(len(failed)),
		"result_keys":  jsonList(resultKeys),
	}))
	if s.conn.IsCluster() && !reply.has("reopened") {
		return nil, cmp.Or(err, s.repairResultKeys(ctx, failed))
	}
	return ticketsOf(ref.ID, reply), err
}
