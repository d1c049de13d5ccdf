package store

import "time"

// A batch that is gone looks the same whether a user deleted it or a failover lost it. To tell which, Begin can
// note the batch's epoch in a list of origins, in the step that creates the batch. A delete leaves that note, and
// a failover that loses the batch loses the note with it.

// originLifetime is how long after its creation a lost batch can be restored.
// Notes are kept for twice as long, so that the clocks of two masters need not agree.
const originLifetime = 24 * time.Hour

// An Origin is what a submit must know to restore its batch.
type Origin struct {
	Ref
	notedAt string // when the list of origins got it, in milliseconds, or "" if that does not have it
}

// originsKey is a sorted set of epochs, by when their batches were created. Many batches share it.
// In a Cluster there is one for each slot, since it must fail over with the batch. That one is spelled
// like a batch's key, so that the same ACL covers it, but its tag is no batch's name.
func (s *Store) originsKey(batch string) string {
	if !s.conn.IsCluster() {
		return "puzzleq:{index}:origins"
	}
	return "puzzleq:batch:{" + sharedTagFor(batch) + "}:origins"
}
