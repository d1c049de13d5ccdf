// Package ordered works on a stream of items in parallel, and gives the results in the order of the items.
package ordered

import (
	"context"
	"iter"
	"sync"
)

// A Func turns one item into its result. It should return soon after its context ends.
type Func[In, Out any] func(context.Context, In) (Out, error)

// Limits bound the work that Map has under way. Each must be at least 1.
type Limits struct {
	// Workers is how many goroutines work on items.
	Workers int

	// Lookahead is how far the source may run ahead of the consumer. The source's yield of item n+Lookahead does not
	// return true until the consumer has finished with result n, so from then on the source may reuse item n's memory.
	Lookahead int
}

// Map yields the result of each item of source, in order, as soon as that result and all earlier ones are ready.
// Each worker calls newFunc once and passes its items to that Func one at a time, so a Func may keep state.
//
// An error from the source or from a Func is yielded in its item's place, and ends the sequence. Once ctx has ended,
// the next thing yielded is its error, which also ends the sequence.
//
// However the sequence ends, Map cancels the context of the Funcs and waits for them. It does not wait for the source,
// which may be blocked on a terminal. The source runs on a goroutine of its own, and is stopped at its next yield.
func Map[In, Out any](
	ctx context.Context, source iter.Seq2[In, error], limits Limits, newFunc func() Func[In, Out],
) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()

		// The consumer holds one slot, and the source holds the one that it is sending. The rest wait in inOrder.
		p := pipeline[In, Out]{
			unstarted: make(chan *slot[In, Out], limits.Lookahead-1),
			inOrder:   make(chan *slot[In, Out], limits.Lookahead-1),
		}
		go p.feed(ctx, source)
		for range limits.Workers {
			workers.Go(func() { p.work(ctx, newFunc()) })
		}
		p.deliver(ctx, yield)
	}
}

// A slot carries one item to a worker, and its result to the consumer.
type slot[In, Out any] struct {
	item   In
	result Out
	err    error
	done   chan struct{} // closed once result and err are set
}

// A pipeline sends each slot down two channels: to whichever worker is free, and to the consumer.
type pipeline[In, Out any] struct {
	unstarted chan *slot[In, Out]
	inOrder   chan *slot[In, Out]
}

// feed makes a slot for each item, until the source ends or fails, or the context ends.
func (p pipeline[In, Out]) feed(ctx context.Context, source iter.Seq2[In, error]) {
	defer close(p.unstarted)
	defer close(p.inOrder)
	for item, err := range source {
		s := &slot[In, Out]{item: item, err: err, done: make(chan struct{})}
		if err != nil {
			close(s.done)
			send(ctx, p.inOrder, s)
			return
		}
		send(ctx, p.unstarted, s)
		send(ctx, p.inOrder, s)
		if ctx.Err() != nil {
			return
		}
	}
}

// work fills slots until there are no more, or the context ends.
func (p pipeline[In, Out]) work(ctx context.Context, f Func[In, Out]) {
	for {
		s, ok := receive(ctx, p.unstarted)
		if !ok || ctx.Err() != nil {
			return
		}
		s.result, s.err = f(ctx, s.item)
		close(s.done)
	}
}

// deliver waits for each slot in turn, and yields what it holds.
func (p pipeline[In, Out]) deliver(ctx context.Context, yield func(Out, error) bool) {
	var none Out
	for {
		s, ok := receive(ctx, p.inOrder)
		if ok {
			receive(ctx, s.done)
		}
		switch {
		case ctx.Err() != nil:
			yield(none, ctx.Err())
			return
		case !ok:
			return
		case s.err != nil:
			yield(none, s.err)
			return
		}
		if !yield(s.result, nil) {
			return
		}
	}
}

// send gives up when the context ends.
func send[T any](ctx context.Context, channel chan<- T, value T) {
	select {
	case channel <- value:
	case <-ctx.Done():
	}
}

// receive reports false when the channel is closed or the context ends.
func receive[T any](ctx context.Context, channel <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-channel:
	case <-ctx.Done():
	}
	return value, ok
}
