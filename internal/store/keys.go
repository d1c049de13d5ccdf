package store

import (
	"strconv"

	"github.com/puzzleq/puzzleq/tasks"
)

// changedChannel carries the ID of each batch that changes.
const changedChannel = "puzzleq:changed"

// resultKey holds a finished job's result as JSON. It is the only public key.
func resultKey(id tasks.JobID) string { return resultPrefix(id.Batch) + strconv.Itoa(id.Number) }

func resultPrefix(batch string) string { return "puzzleq:result:" + batch + ":" }

// A batch's own keys share a hash tag, so that one script can touch them all in a Cluster.

// recordKey is a hash of the batch's settings and state:
//
//	format, epoch, created           are fixed when the batch is created
//	priority, max_states, retention  are its settings
//	no_keys                          is set if its jobs have no result keys
//	sealed                           is set once it has all its jobs
//	ended                            is when its last job finished, or it was canceled
//	canceled, deleting               are set while that is so
//	fault                            says how its stored data is damaged, if it is
func (r Ref) recordKey() string { return "puzzleq:batch:{" + r.ID + "}" }

// countsKey is a hash of all that changes as the batch runs. That is apart from the record so
// that one commit does not change a key that another commit is watching.
//
//	total, finished, malformed       count its jobs, as does a field for each status
//	moves:N                          are the buckets of its histogram
//	reserve                          is the bytes that all its results are expected to take
//	touched, last_group              are when its submitter was last heard from, and the group of its last append
//	mark, mark_at, base, base_at     are samples for its rate, as lua/lib/rate.lua describes
//	tickets, last_ticket             are its tickets, as lua/lib/tickets.lua describes, and the highest number given
//	lines                            are the kinds that its chunks wait for, as lua/lib/waiting.lua describes
//	claim:TOKEN                      are the chunks of a claim, as lua/lib/lease.lua describes
func (r Ref) countsKey() string { return r.recordKey() + ":counts" }

// chunkKey is a hash of the chunk that starts at job first:
//
//	input, bytes, jobs               are its encoded jobs, their size and their number
//	digest                           is that of the chunk that was appended here, which a split may have cut since
//	outcomes                         are its encoded results, once it has been committed
//	since                            is when it last began to wait
//	owner, claim:TOKEN               are its lease and its open attempts, as lua/lib/lease.lua describes
func (r Ref) chunkKey(first int) string { return r.chunkPrefix() + strconv.Itoa(first) }

// chunkPrefix is how a step reaches chunks. The step takes it as a key, though no such key
// exists. A Cluster then refuses the step while the slot moves, when a chunk could be on either master.
func (r Ref) chunkPrefix() string { return r.recordKey() + ":chunk:" }

// These four are sorted sets of chunks, each named by the number of its first job.

// chunksKey has every chunk, in order.
func (r Ref) chunksKey() string { return r.recordKey() + ":chunks" }

// waitingKey has the waiting chunks, as lua/lib/waiting.lua describes.
func (r Ref) waitingKey() string { return r.recordKey() + ":waiting" }

// leasesKey has the leased chunks, by when their leases run out.
func (r Ref) leasesKey() string { return r.recordKey() + ":leases" }

// failedKey has the chunks that have failed jobs, in order. Each is finished, or waits for a kind.
func (r Ref) failedKey() string { return r.recordKey() + ":failed" }

// keys are the keys of a step about the batch.
func (r Ref) keys() named {
	return named{
		"record":  r.recordKey(),
		"counts":  r.countsKey(),
		"chunks":  r.chunksKey(),
		"waiting": r.waitingKey(),
		"leases":  r.leasesKey(),
		"failed":  r.failedKey(),

		"chunk_prefix": r.chunkPrefix(),
	}
}

// The keys of the index, which is what is known across batches. The system's field owed
// is the sum of what remains of every batch's reserve.
const (
	systemKey   = "puzzleq:{index}:system"       // hash: the backlog, the totals of work done, the last sweep
	batchesKey  = "puzzleq:{index}:batches"      // sorted set: batches, by when they were created
	dueKey      = "puzzleq:{index}:due"          // sorted set: batches, by when they should next be swept
	lastReadKey = "puzzleq:{index}:unfinished"   // sorted set: unended batches, by when they were last read
	sharesKey   = "puzzleq:{index}:standing"     // hash: where each batch stands, as its share of the backlog
	workersKey  = "puzzleq:{index}:workers"      // hash: each worker's last report
	aliveKey    = "puzzleq:{index}:alive"        // sorted set: workers, by when they will count as dead
	probeKey    = "puzzleq:{index}:system:probe" // never exists; see lua/stall.lua

	unfinishedKey = "puzzleq:{index}:batches:unfinished" // sorted set: unended batches, by when they were created
)
