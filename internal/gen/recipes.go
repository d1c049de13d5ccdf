package gen

import (
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// recipesAfter yields a job for each of the plan's boards after the first few.
func (p *plan) recipesAfter(made int) jobStream {
	return func(yield func(tasks.Job, error) bool) {
		for number := made + 1; number <= p.total; number++ {
			if !yield(p.recipeJob(number, 0), nil) {
				return
			}
		}
	}
}

// recipeJob returns an attempt at a board. With Each, a search is numbered within its length, so that it finds the
// same board whatever the other lengths are.
func (p *plan) recipeJob(number, attempt int) tasks.Job {
	size := p.size()
	recipe := &tasks.Recipe{
		Seed: p.Seed, Number: number, Attempt: attempt,
		Rows: size.Rows, Cols: size.Cols, Density: p.Density, Maze: p.Maze,
		Moves: *p.Moves, Unique: p.Unique, Hardest: p.Hardest, Effort: p.effort,
	}
	if p.Each {
		moves := p.Moves.Min + (number-1)/p.Count
		recipe.Moves = tasks.Range{Min: moves, Max: moves}
		recipe.Number = (number-1)%p.Count + 1
	}
	job := p.job(number, solver.Puzzle{Kind: p.Kind})
	job.Recipe = recipe
	return job
}

// numberOf returns the number of the board that a recipe is for.
func (p *plan) numberOf(recipe *tasks.Recipe) int {
	if p.Each {
		return (recipe.Moves.Min-p.Moves.Min)*p.Count + recipe.Number
	}
	return recipe.Number
}
