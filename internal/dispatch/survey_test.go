package dispatch_test

import (
	"testing"
	"time"
)

func TestAQueueHasNoCutoffBehindTasksFromBeforeTheClockWasSetBack(t *testing.T) {
	b := newBed(t)
	early := ticketAt(time.Now().Add(time.Hour).UnixMilli())
	b.send(early, ticketAt(time.Now().UnixMilli()))
	if cutoff, has := b.survey().Cutoffs[early.Queue]; has {
		t.Errorf("got the cutoff %v", cutoff)
	}
}
