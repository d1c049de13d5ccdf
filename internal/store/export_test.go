package store

import "context"

// Blame is what a worker does when it cannot read the chunk that it claimed.
func (l *Lease) Blame(ctx context.Context) error { return l.blame(ctx, errDamaged) }

// Amend is what a worker in a Cluster does when its commit is refused after it has written the keys.
func (l *Lease) Amend(ctx context.Context) error { return l.amend(ctx) }
