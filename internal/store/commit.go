package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

var (
	checkLeaseStep = loadStep("check_lease")
	commitStep     = loadStep("commit")
)

// maxKeysInStep is the most result keys that the commit step writes itself.
// For so few, a round trip less is worth more than what Lua adds to each key.
const maxKeysInStep = 256

// Commit stores the outcomes of the Assigned jobs, writes their result keys and raises the batch's
// counters. On a single server it does all of that or none. commit_cluster.go has the case of a Cluster.
// If the chunk has pending jobs of other kinds, it waits again, and Commit may return tickets.
//
// A Commit that is repeated after its reply was lost fails with ErrLeaseLost. The batch has counted the
// chunk once, but the caller cannot tell that from a lease that it really lost.
func (l *Lease) Commit(ctx context.Context) ([]Ticket, error) {
	commit := l.chunkCall(commitStep, named{
		"jobs":         strconv.Itoa(len(l.results)),
		"outcomes":     l.buffers.encoder.Outcomes(l.results),
		"has_failed":   strconv.FormatBool(hasFailed(l.results)),
		"needed_kind":  neededKind(l.results),
		"increments":   countResults(l.Assigned).json(),
		"result_words": "0",
		"defer_end":    strconv.FormatBool(l.DeferEnd),
	})
	reply, err := l.sendCommit(ctx, commit)
	if err != nil {
		return nil, lostIfGone(err)
	}
	if reply.has("ended") {
		l.Ended = new(recordOf(l.ref.ID, reply))
	}
	return ticketsOf(l.ref.ID, reply), nil
}

func hasFailed(results []tasks.Result) bool {
	for i := range results {
		if results[i].Status == tasks.Failed {
			return true
		}
	}
	return false
}

// neededKind returns the kind of the first pending job, or "" if there is none.
func neededKind(results []tasks.Result) string {
	at := firstPending(results)
	if at == len(results) {
		return ""
	}
	return results[at].KindName()
}

func (l *Lease) sendCommit(ctx context.Context, commit call) (fields, error) {
	if l.noKeys || len(l.Assigned) == 0 {
		return l.store.runForFields(ctx, commit)
	}
	l.buffers.mset.build(l.Assigned)
	if l.store.conn.IsCluster() {
		return l.commitInCluster(ctx, commit)
	}
	if len(l.Assigned) > maxKeysInStep {
		return l.commitInTransaction(ctx, commit)
	}
	commit.rest = l.buffers.mset.args[1:]
	commit.args["result_words"] = strconv.Itoa(len(commit.rest))
	return l.store.runForFields(ctx, commit)
}

// commitInTransaction sends the result keys and the commit step as one transaction.
// That takes Redis a third less time than a step that writes the keys itself.
//
// But Redis never rolls a transaction back, so the step's own check of the lease would come too late for
// the keys. The lease is therefore checked first, under WATCH. Whatever ends a lease changes one of the two
// watched keys: a reclaim changes the chunk, and a cancel or a delete changes the record. Redis then runs
// none of the transaction, and the check is made again.
func (l *Lease) commitInTransaction(ctx context.Context, commit call) (fields, error) {
	var reply []any
	transaction := func(tx *redis.Tx) error {
		if err := l.watchAndCheck(ctx, tx); err != nil {
			tx.Unwatch(ctx) // go-redis does this only for a WATCH that it sent itself.
			return err
		}
		pipe := tx.TxPipeline()
		written := pipe.Do(ctx, l.buffers.mset.args...)
		committed := commit.sendText(ctx, pipe) // A transaction cannot try twice.
		_, err := pipe.Exec(ctx)
		if redis.IsExecAbortError(err) {
			// Only the command that was refused has the reason, such as a full Redis.
			return errors.Join(err, written.Err(), committed.Err())
		}
		if err != nil {
			return err
		}
		reply, err = committed.Slice()
		return err
	}
	for {
		err := l.store.conn.Client.Watch(ctx, transaction)
		watchedKeyChanged := errors.Is(err, redis.TxFailedErr)
		if !watchedKeyChanged {
			return fieldsOf(reply), l.store.explain(ctx, l.ref, err)
		}
	}
}

func (l *Lease) checkCall() call {
	return l.chunkCall(checkLeaseStep, named{"jobs": strconv.Itoa(len(l.results))})
}

// watchAndCheck starts the WATCH and then checks the lease, in one round trip.
func (l *Lease) watchAndCheck(ctx context.Context, tx *redis.Tx) error {
	check := l.checkCall()
	pipe := tx.Pipeline()
	pipe.Do(ctx, "watch", l.ref.recordKey(), l.ref.chunkKey(l.first))
	l.store.send(ctx, pipe, check)
	_, err := pipe.Exec(ctx)
	if lacksStep(err) {
		return check.sendText(ctx, tx).Err()
	}
	return err
}

// countResults returns what the results add to their batch's counters.
func countResults(results []*tasks.Result) increments {
	counts := increments{"finished": int64(len(results))}
	byBucket := map[int]int64{}
	for _, result := range results {
		counts[string(result.Status)]++
		if result.Status.HasPath() {
			byBucket[bucketOf(result.Moves()).Min]++
		}
	}
	for least, count := range byBucket {
		counts[bucketField(least)] = count
	}
	return counts
}
