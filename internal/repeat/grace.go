package repeat

import (
	"context"
	"time"
)

// WithGracePeriod returns a context that ends a period after its parent does, or when cancel is called.
func WithGracePeriod(parent context.Context, period time.Duration) (ctx context.Context, cancel func()) {
	ctx, cancelNow := context.WithCancel(context.WithoutCancel(parent))
	stopFollowing := context.AfterFunc(parent, func() { time.AfterFunc(period, cancelNow) })
	return ctx, func() {
		stopFollowing()
		cancelNow()
	}
}
