package store

import (
	"context"

	"github.com/puzzleq/puzzleq/internal/codec"
)

// MarkDamaged is what a worker does when it cannot read the chunk that it claimed.
func (l *Lease) MarkDamaged(ctx context.Context) error { return l.markDamaged(ctx, codec.ErrDamaged) }

// RepairResultKeys is what a worker in a Cluster does when its commit is refused after it has written the keys.
func (l *Lease) RepairResultKeys(ctx context.Context) error {
	return l.store.repairResultKeys(ctx, l.assignedIDs())
}
