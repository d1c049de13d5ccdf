package server

import (
	"context"
	"errors"
	"testing"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestTheEndOfARequestEndsJobsThatAreAlreadyBuffered(t *testing.T) {
	t.Parallel()
	gone := errors.New("the client is gone")
	request, end := context.WithCancelCause(t.Context())
	defer end(nil)
	var got []error
	for _, err := range untilDone(request, producer.Jobs(make([]tasks.Job, 5)...)) {
		got = append(got, err)
		end(gone)
	}
	if len(got) != 2 || got[0] != nil || !errors.Is(got[1], gone) {
		t.Errorf("got %v, want one job and then the cause", got)
	}
}
