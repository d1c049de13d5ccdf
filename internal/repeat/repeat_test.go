package repeat

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

var (
	errTemporary = errors.New("temporary")
	errPermanent = errors.New("permanent")
)

func isTemporary(err error) bool { return errors.Is(err, errTemporary) }

func TestOnErrorEndsAtSuccessOrAPermanentError(t *testing.T) {
	for _, last := range []error{nil, errPermanent} {
		synctest.Test(t, func(t *testing.T) {
			outcomes := []error{errTemporary, errTemporary, last, errTemporary}
			calls := 0
			err := OnError(t.Context(), isTemporary, func() error {
				calls++
				return outcomes[calls-1]
			})
			if !errors.Is(err, last) || calls != 3 {
				t.Errorf("got %v after %d calls, want %v after 3", err, calls, last)
			}
		})
	}
}

// The clock here is synctest's, so the pauses are exact.
func TestPausesVaryUntilTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, errPermanent)
		defer cancel()
		var attempts []time.Time
		err := OnError(ctx, isTemporary, func() error {
			attempts = append(attempts, time.Now())
			return errTemporary
		})
		if !errors.Is(err, errPermanent) {
			t.Errorf("got %v, want the context's cause", err)
		}
		distinct := map[time.Duration]bool{}
		for i := 1; i < len(attempts); i++ {
			pause := attempts[i].Sub(attempts[i-1])
			if pause < meanPause/2 || pause > meanPause*3/2 {
				t.Errorf("a pause of %v", pause)
			}
			distinct[pause] = true
		}
		if len(distinct) < len(attempts)/2 {
			t.Errorf("%d attempts had only %d different pauses", len(attempts), len(distinct))
		}
	})
}
