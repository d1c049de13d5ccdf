package sokoban

import "slices"

// freezes reports whether a push from the loaded state leaves some box stuck for good, and off the goals.
// It takes the boxes as they are after the push.
//
//	####
//	 $$     Each of these could move only if the other did first.
func (f *fastRules) freezes(boxes []spot, from, to spot) bool {
	f.hasBox[from] = false
	mayBeStuck := !f.canMove(to, f.hasBox)
	f.hasBox[from] = true
	if !mayBeStuck {
		return false
	}
	isOffGoal := func(at spot) bool { return f.pushes[at] > 0 }
	return slices.ContainsFunc(f.stuckAmong(boxes), isOffGoal)
}

// stuckAmong takes all the boxes to be stuck, and then frees those that can move until there are no more.
func (f *fastRules) stuckAmong(boxes []spot) []spot {
	f.stuck = append(f.stuck[:0], boxes...)
	stuck := f.stuck
	for _, at := range stuck {
		f.isStuck[at] = true
	}
	for before := 0; before != len(stuck); {
		before = len(stuck)
		still := stuck[:0]
		for _, at := range stuck {
			f.isStuck[at] = !f.canMove(at, f.isStuck)
			if f.isStuck[at] {
				still = append(still, at)
			}
		}
		stuck = still
	}
	for _, at := range stuck {
		f.isStuck[at] = false
	}
	return stuck
}

// canMove reports whether a box has room on two opposite sides, and one of them is worth pushing it to.
func (f *fastRules) canMove(at spot, isBlocked []bool) bool {
	for dir := range 2 {
		one, other := f.next[at][dir], f.next[at][opposite(dir)]
		hasRoom := one != outside && other != outside && !isBlocked[one] && !isBlocked[other]
		if hasRoom && (!f.isDead(one) || !f.isDead(other)) {
			return true
		}
	}
	return false
}
