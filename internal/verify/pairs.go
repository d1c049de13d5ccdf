package verify

import (
	"errors"
	"fmt"
	"iter"
)

// A pair is a puzzle and one attempt at it, which may be no answer.
type pair struct {
	puzzle    *puzzle
	attempt   Attempt
	isFurther bool // the puzzle has an earlier attempt
}

type (
	attempts = iter.Seq2[Attempt, error]
	pairs    = iter.Seq2[pair, error]
)

// pairOutput pairs judge output with the puzzles, by position. Anything after the last answer spoils that one,
// as it would with a judge.
func (s *Sheet) pairOutput(yield func(pair, error) bool) {
	scanner, err := s.answers.scanner()
	if err != nil {
		yield(pair{}, err)
		return
	}
	file := outputFile{scanner: scanner}
	for p, err := range s.puzzles.all {
		if err != nil {
			yield(pair{}, err)
			return
		}
		a := file.next(p.ID.Number, p.Puzzle.Kind, s.Problem)
		if extra, isLeft := file.firstLeft(); isLeft && p.ID.Number == s.puzzles.count && a.claim != garbled {
			a = garbledf("%.40q follows the last answer", extra)
		}
		if !yield(pair{puzzle: p, attempt: a}, scanner.Err()) {
			return
		}
	}
}

// pairJSON pairs an attempt with the puzzle of its name where both have one, and otherwise by position. First attempts
// come in the order of the puzzles, and further ones follow. Only attempts in another order are held in memory.
func (s *Sheet) pairJSON(all attempts) pairs {
	return func(yield func(pair, error) bool) {
		hasFurther := false
		for p, err := range s.pairInOrder(all) {
			if err != nil {
				s.pairInMemory(all, yield)
				return
			}
			hasFurther = hasFurther || p.isFurther
		}
		for p, err := range s.pairInOrder(all) {
			if !p.isFurther && !yield(p, err) {
				return
			}
		}
		if !hasFurther {
			return
		}
		for p, err := range s.pairInOrder(all) {
			if (p.isFurther || err != nil) && !yield(p, err) {
				return
			}
		}
	}
}

var errOutOfOrder = errors.New("the answers are not in the order of the puzzles")

// pairInOrder goes through puzzles and attempts side by side. It fails at the end if attempts are left.
func (s *Sheet) pairInOrder(all attempts) pairs {
	return func(yield func(pair, error) bool) {
		next, stop := iter.Pull2(all)
		defer stop()
		ahead, readErr, hasAhead := next()
		position := 1
		take := func(p *puzzle, isFurther bool) bool {
			taken, err := pair{puzzle: p, attempt: ahead, isFurther: isFurther}, readErr
			ahead, readErr, hasAhead = next()
			position++
			return yield(taken, err)
		}
		var last *puzzle
		takeFurther := func() bool {
			for hasAhead && last != nil && last.Name != "" && ahead.name == last.Name {
				if !take(last, true) {
					return false
				}
			}
			return true
		}
		for p, err := range s.puzzles.all {
			if err != nil {
				yield(pair{}, err)
				return
			}
			if last != nil && p.Name != last.Name && !takeFurther() {
				return
			}
			last = p
			goOn := false
			if hasAhead && belongs(&ahead, position, p) {
				goOn = take(p, false)
			} else {
				goOn = yield(pair{puzzle: p}, nil)
			}
			if !goOn {
				return
			}
		}
		if takeFurther() && hasAhead {
			yield(pair{}, errOutOfOrder)
		}
	}
}

// belongs reports whether the attempt at a position, counted from 1, is one for a puzzle.
func belongs(a *Attempt, position int, p *puzzle) bool {
	if a.name != "" && p.Name != "" {
		return a.name == p.Name
	}
	return position == p.ID.Number
}

// A pool is attempts that wait for their puzzles.
type pool struct {
	attempts []Attempt
	used     []bool
	named    map[string][]int // the attempts of each name that are not taken yet
}

func (s *Sheet) pairInMemory(all attempts, yield func(pair, error) bool) {
	waiting := pool{named: map[string][]int{}}
	for a, err := range all {
		if err != nil {
			yield(pair{}, err)
			return
		}
		waiting.add(a)
	}
	again := map[string]*puzzle{} // the puzzles that have further attempts, by name
	for p, err := range s.puzzles.all {
		if err != nil {
			yield(pair{}, err)
			return
		}
		first := waiting.take(p)
		if len(waiting.named[p.Name]) > 0 {
			again[p.Name] = p
		}
		if !yield(pair{puzzle: p, attempt: first}, nil) {
			return
		}
	}
	for i, a := range waiting.attempts {
		p := again[a.name]
		switch {
		case waiting.used[i]:
		case p == nil:
			s.noteUnmatched(&a)
		case !yield(pair{puzzle: p, attempt: a, isFurther: true}, nil):
			return
		}
	}
}

func (w *pool) add(a Attempt) {
	if a.name != "" {
		w.named[a.name] = append(w.named[a.name], len(w.attempts))
	}
	w.attempts = append(w.attempts, a)
	w.used = append(w.used, false)
}

// take returns the first attempt at a puzzle, or no answer.
func (w *pool) take(p *puzzle) Attempt {
	at := p.ID.Number - 1
	if queue := w.named[p.Name]; len(queue) > 0 {
		at = queue[0]
		w.named[p.Name] = queue[1:]
	} else if at >= len(w.attempts) || w.used[at] || !belongs(&w.attempts[at], at+1, p) {
		return Attempt{}
	}
	w.used[at] = true
	return w.attempts[at]
}

func (s *Sheet) noteUnmatched(a *Attempt) {
	s.unmatched++
	switch {
	case s.unmatched > 1:
	case a.name == "":
		s.firstUnmatched = "has no name"
	default:
		s.firstUnmatched = fmt.Sprintf("is named %.60q", a.name)
	}
}
