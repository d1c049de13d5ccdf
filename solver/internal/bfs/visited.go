package bfs

import (
	"math/bits"
	"slices"
)

const (
	pageWords  = 1 << 19 // the most in a page, unless one record is larger
	firstSlots = 1 << 10
	keptSlots  = 1 << 20
	// sparseSlots is the size up to which the table is kept nearly empty, which makes it faster at little cost.
	sparseSlots = 1 << 16
)

// A visitedSet holds records, and finds them by their states.
//
// The records are in pages that never move. The table is open-addressed and at most two thirds full. To grow it is
// dropped and built again from the records, so there are never two. A state thus takes its own words, 16 bytes of
// header, and 6 to 12 bytes of table.
type visitedSet struct {
	recordWords int
	pageShift   uint       // a page has 1<<pageShift records
	pages       [][]uint64 // the first is kept for the next search, and the others are borrowed
	last        index

	// The low bits of a slot are an index, as many as it takes to number the slots. The others
	// are those of the state's hash, so that most records of other states need no look.
	table  list[uint32]
	growAt index
}

// A place is where in the table a state is, or would go.
type place struct{ slot, hash uint32 }

// reset makes the set empty, for states of so many words.
func (v *visitedSet) reset(stateWords int) {
	v.recordWords = headerWords + stateWords
	v.pageShift = uint(bits.Len(uint(pageWords / v.recordWords / 2)))
	if len(v.pages) == 0 || len(v.pages[0]) < v.recordWords<<v.pageShift {
		v.pages = [][]uint64{make([]uint64, max(pageWords, v.recordWords))}
	}
	v.last = none
	v.buildTable(firstSlots)
}

// release returns the memory that was borrowed.
func (v *visitedSet) release() {
	for _, page := range v.pages[1:] {
		giveBack(page)
	}
	v.pages = slices.Delete(v.pages, 1, len(v.pages))
	v.table.empty()
}

func (v *visitedSet) at(i index) record {
	shift := v.pageShift % 32 // The remainder spares each shift a check of its range.
	start := int(i&(1<<shift-1)) * v.recordWords
	return v.pages[i>>shift][start : start+v.recordWords]
}

// find returns a state's newest record, or nil if it has none.
func (v *visitedSet) find(state []uint64) (place, record) {
	table := v.table.items
	mask := uint32(len(table) - 1)
	hash := hashOf(state)
	for slot := hash & mask; ; slot = (slot + 1) & mask {
		entry := table[slot]
		if entry == 0 {
			return place{slot: slot, hash: hash}, nil
		}
		if (entry^hash)&^mask != 0 {
			continue
		}
		if found := v.at(entry & mask); slices.Equal(found.state(), state) {
			return place{slot: slot, hash: hash}, found
		}
	}
}

// add makes a record, at the place that find has just given for its state.
func (v *visitedSet) add(p place, h header, state []uint64) index {
	v.last++
	if int(v.last>>v.pageShift) == len(v.pages) {
		words := v.recordWords << v.pageShift
		page := borrow[uint64](words)[:words]
		askForHugePages(page)
		v.pages = append(v.pages, page)
	}
	v.at(v.last).set(h, state)
	v.enter(p, v.last)
	if v.last == v.growAt {
		v.buildTable(2 * len(v.table.items))
	}
	return v.last
}

func (v *visitedSet) enter(p place, i index) {
	mask := uint32(len(v.table.items) - 1)
	v.table.items[p.slot] = p.hash&^mask | i
}

func (v *visitedSet) buildTable(slots int) {
	v.table.setZeros(slots, keptSlots)
	v.growAt = index(slots / 3 * 2)
	if slots < sparseSlots {
		v.growAt = index(slots / 4)
	}
	for i := index(1); i <= v.last; i++ {
		p, _ := v.find(v.at(i).state())
		v.enter(p, i) // A state's newest record comes last.
	}
}

func hashOf(state []uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	hash := uint64(golden)
	for _, word := range state {
		high, low := bits.Mul64(hash^word, golden)
		hash = high ^ low
	}
	return uint32(hash ^ hash>>32)
}
