package bfs

import "math"

// An index numbers the records of a visitedSet from 1.
type index = uint32

const none index = 0

// A header is what a search knows of a state.
type header struct {
	parent      index
	nextInLevel index
	moves       int // from the start
	bound       int
}

// A record is a header in two words, and then its state. They lie together so that one cache miss fetches both.
type record []uint64

const (
	headerWords = 2
	replaced    = math.MaxUint32 // the bound of a record whose state has a newer one
)

func (r record) set(h header, state []uint64) {
	r[0] = uint64(h.parent)<<32 | uint64(h.nextInLevel)
	r[1] = uint64(h.moves)<<32 | uint64(h.bound)
	copy(r.state(), state)
}

func (r record) parent() index      { return index(r[0] >> 32) }
func (r record) nextInLevel() index { return index(r[0]) }
func (r record) moves() int         { return int(r[1] >> 32) }
func (r record) bound() int         { return int(uint32(r[1])) }
func (r record) state() []uint64    { return r[headerWords:] }

func (r record) isReplaced() bool { return uint32(r[1]) == replaced }
func (r record) markReplaced()    { r[1] |= replaced }

// A count needs no parent, and keeps in its place the number of shortest ways to the state.
func (r record) ways() int        { return int(r.parent()) }
func (r record) setWays(ways int) { r[0] = uint64(ways)<<32 | uint64(r.nextInLevel()) }
