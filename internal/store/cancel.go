package store

import "context"

var cancelStep = loadStep("cancel")

// Cancel refuses all further claims and commits. Whatever was not committed by
// then counts as canceled.
func (s *Store) Cancel(ctx context.Context, id string) error {
	record, err := s.runForRecord(ctx, batchCall(cancelStep, Ref{ID: id}, nil))
	if err != nil {
		return err
	}
	return s.UpdateIndex(ctx, record)
}
