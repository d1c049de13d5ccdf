package bfs

// A list holds whatever grows with the states that a search visits. Its zero value is empty.
//
// While it is short it is on the Go heap, and that memory is kept for the next search. A longer one is borrowed from
// the system, and returned as soon as it is outgrown or emptied. So a large search leaves no garbage. Nor does it count
// toward the live heap, beside which the collector would let as much garbage again pile up.
type list[T item] struct {
	items []T // append to them only after reserve
	kept  []T // the memory on the Go heap
}

// An item has no pointers, since the collector cannot see into borrowed memory.
type item interface {
	Node | byte | uint32 | uint64
}

// The most items that each list keeps. They are enough for boards of the judges' sizes.
const (
	keptNodes      = 1 << 22
	keptCandidates = 1 << 18
	keptLetters    = 1 << 22
)

// reserve makes room for more items, and borrows it if that is over maxKept. Slices of the items are invalid after it.
func (l *list[T]) reserve(more, maxKept int) {
	if len(l.items)+more > cap(l.items) {
		l.grow(more, maxKept)
	}
}

// grow takes fourfold steps, so that little is copied. The part that stays unused is never touched.
func (l *list[T]) grow(more, maxKept int) {
	capacity := 1 << 12
	for capacity < len(l.items)+more {
		capacity *= 4
	}
	kept := l.kept
	var grown []T
	if capacity > maxKept {
		grown = borrow[T](capacity)
	} else {
		grown = make([]T, 0, capacity)
		kept = grown
	}
	askForHugePages(grown)
	grown = append(grown, l.items...)
	l.empty()
	l.items, l.kept = grown, kept
}

// empty removes the items, and returns any memory that was borrowed.
func (l *list[T]) empty() {
	if cap(l.items) > cap(l.kept) {
		giveBack(l.items)
	}
	l.items = l.kept
}

// setZeros replaces the items by that many zeros. It returns the old memory before it takes any.
func (l *list[T]) setZeros(count, maxKept int) {
	l.empty()
	if count > maxKept {
		l.items = borrow[T](count)[:count]
		askForHugePages(l.items)
		return
	}
	l.reserve(count, maxKept)
	l.items = l.items[:count]
	clear(l.items)
}
