package server

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"
)

// A request takes several times the memory of the data that it has in hand, and keeps it for as long as its client
// takes. So data is sorted into classes by size, and each class has a number of places. That bounds the server's
// memory, and slow clients with large boards delay only other requests with large boards. An export of small results
// can be in any class, so it leaves its place while its client stalls; see outbox.
//
// No requests can deadlock. One that reads results gives up its place before it waits for another. An upload keeps its
// place, since it keeps its data, but it waits only for a larger class.

// A sizeClass is the places for requests with up to so many bytes in hand.
type sizeClass struct {
	maxBytes int
	taken    chan struct{} // holds a value for each place that is taken
}

func newSizeClass(maxBytes, places int) *sizeClass {
	return &sizeClass{maxBytes: maxBytes, taken: make(chan struct{}, places)}
}

// uploadClasses go by the text of an upload's longest puzzle so far. docs/http.md states them too.
func uploadClasses(maxUploads int) []*sizeClass {
	return []*sizeClass{
		newSizeClass(128<<10, maxUploads),
		newSizeClass(3<<20, 12), // The judges' largest boards are here.
		newSizeClass(math.MaxInt, 2),
	}
}

// readClasses go by the bytes of one read from Redis. docs/http.md states them too.
func readClasses() []*sizeClass {
	return []*sizeClass{
		newSizeClass(128<<10, 128),
		newSizeClass(1<<20, 48),
		newSizeClass(3<<20, 12),
		newSizeClass(math.MaxInt, 3),
	}
}

// callClasses go by the bytes of a call's body, its longest puzzle and its reply. docs/http.md states them too.
func callClasses(maxCalls int) []*sizeClass {
	return []*sizeClass{
		newSizeClass(128<<10, maxCalls),
		newSizeClass(3<<20, 8),
		newSizeClass(math.MaxInt, 2),
	}
}

// A place is one request's claim on some classes, of which the smallest comes first. It starts in none.
type place struct {
	classes []*sizeClass
	held    *sizeClass
}

func (p *place) hasRoomFor(bytes int) bool { return p.held != nil && bytes <= p.held.maxBytes }

// growTo makes the place one for that many bytes. It waits its turn, and keeps the smaller place meanwhile.
func (p *place) growTo(ctx context.Context, bytes int) error {
	if p.hasRoomFor(bytes) {
		return nil
	}
	fits := func(class *sizeClass) bool { return bytes <= class.maxBytes }
	class := p.classes[slices.IndexFunc(p.classes, fits)]
	select {
	case class.taken <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	p.leave()
	p.held = class
	return nil
}

// growWithin is growTo, and refuses the request if its turn takes too long.
func (p *place) growWithin(ctx context.Context, bytes int, patience time.Duration) error {
	if p.hasRoomFor(bytes) {
		return nil
	}
	detail := fmt.Sprintf("the server had no room for data of this size for %s; try again shortly", patience)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, refuse(http.StatusTooManyRequests, detail))
	defer cancel()
	return p.growTo(ctx, bytes)
}

func (p *place) leave() {
	if p.held != nil {
		<-p.held.taken
		p.held = nil
	}
}

// A readPlace is the place of a request that reads results.
type readPlace struct {
	place
	request  context.Context
	patience time.Duration // 0 for no limit
}

// newReadPlace returns a place that the caller must leave.
func (s *server) newReadPlace(r *http.Request) *readPlace {
	return &readPlace{place: place{classes: s.readClasses}, request: r.Context(), patience: s.MaxQueueTime}
}

// reserve is a producer.Query's Reserve. Each read joins the back of the queue, so long exports take turns.
func (p *readPlace) reserve(bytes int) (granted int, err error) {
	p.leave()
	switch {
	case bytes == 0:
		return 0, nil
	case p.patience == 0:
		err = p.growTo(p.request, bytes)
	default:
		err = p.growWithin(p.request, bytes, p.patience)
	}
	if err != nil {
		return 0, err
	}
	return p.held.maxBytes, nil
}
