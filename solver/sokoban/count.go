package sokoban

import "github.com/puzzleq/puzzleq/solver/grid"

// ExpandCounting counts each leap once for each shortest walk to its push.
func (f *fastRules) ExpandCounting(state grid.State, reach func(to grid.State, moves, ways int)) {
	f.load(state)
	f.countWalks()
	f.reachPushes(func(to grid.State, moves int) {
		behind, _ := f.pushTo(to)
		reach(to, moves, f.walks[behind])
	})
}

// countWalks sets the walks of the spots that the player can reach. The queue still has those, nearest first.
func (f *fastRules) countWalks() {
	f.walks = filled(f.walks, f.size(), 0)
	f.walks[f.player] = 1
	for _, at := range f.queue {
		for _, to := range &f.next[at] {
			if f.steps[to] == f.steps[at]+1 {
				f.walks[to] = min(f.walks[to]+f.walks[at], grid.MaxPaths)
			}
		}
	}
}
