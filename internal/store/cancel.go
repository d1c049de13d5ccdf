package store

import "context"

var cancelStep = loadStep("cancel")

// Cancel refuses all further claims and commits. Whatever was not committed by
// then counts as canceled.
func (s *Store) Cancel(ctx context.Context, id string) error {
	if err := s.run(ctx, batchCall(cancelStep, Ref{ID: id}, noChunk, nil)).Err(); err != nil {
		return err
	}
	return s.UpdateIndex(ctx, id)
}
