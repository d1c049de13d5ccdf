package worker

import (
	"sync"

	"github.com/puzzleq/puzzleq/internal/store"
)

// chunksPerSlot is how many chunks a worker may hold for each slot: claimed ahead, being solved or being committed.
const chunksPerSlot = 8

// A bufferPool lends each chunk its memory, and so bounds how many a worker holds. It keeps
// only the memory that has been in use of late, since a worker near its Redis needs little.
type bufferPool struct {
	lent chan struct{} // holds a value for each loan
	idle sync.Pool
}

func newBufferPool(size int) *bufferPool { return &bufferPool{lent: make(chan struct{}, size)} }

// take waits until a loan is free.
func (p *bufferPool) take() *store.Buffers {
	p.lent <- struct{}{}
	if buffers, ok := p.idle.Get().(*store.Buffers); ok {
		return buffers
	}
	return new(store.Buffers)
}

func (p *bufferPool) giveBack(buffers *store.Buffers) {
	p.idle.Put(buffers)
	<-p.lent
}
