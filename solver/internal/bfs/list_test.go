package bfs

import "testing"

func TestAListKeepsItsItemsAsItGrowsAndOnlyItsHeapMemoryAfterwards(t *testing.T) {
	const maxKept, count = 1 << 14, 1 << 19
	var l list[Node]
	for range 2 {
		for i := range count {
			l.reserve(1, maxKept)
			l.items = append(l.items, Node{State: State(i)})
		}
		for i, node := range l.items {
			if node.State != State(i) {
				t.Fatalf("item %d is %d", i, node.State)
			}
		}
		l.empty()
		if len(l.items) != 0 || cap(l.items) != maxKept {
			t.Fatalf("got %d items and room for %d, want 0 and %d", len(l.items), cap(l.items), maxKept)
		}
	}
}
