package reply

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

var directions = map[string]grid.Direction{
	"up": grid.Up, "right": grid.Right, "down": grid.Down, "left": grid.Left,
	"north": grid.Up, "east": grid.Right, "south": grid.Down, "west": grid.Left,
	"↑": grid.Up, "→": grid.Right, "↓": grid.Down, "←": grid.Left,
}

var (
	// alphabets are the usual letters for the directions, in their order.
	alphabets = []string{"urdl", "URDL", "NESW"}
	// fillers may stand between moves.
	fillers = strings.Fields("then and move moves go tilt slide push step path")
	// units may follow a number of moves.
	units = strings.Fields("move moves tilt tilts step steps")
)

// parse reports whether a text is an answer and nothing else.
func parse(text string, p solver.Puzzle) (Answer, bool) {
	words := withoutLead(splitWords(text, p.Kind))
	if saysUnsolvable(words) {
		return Answer{Unsolvable: true}, true
	}
	answer, words := cutCount(words)
	if len(words) == 0 {
		return answer, answer.HasMoves
	}
	var ok bool
	answer.HasPath = true
	answer.Path, ok = pathOf(words, p)
	return answer, ok
}

// cutCount takes a number of moves from the start, as in "2 DL", or from the end, as in "DL (2 moves)".
func cutCount(words []string) (Answer, []string) {
	isUnit := func(at int) bool { return at < len(words) && slices.Contains(units, strings.ToLower(words[at])) }
	last := len(words) - 1
	var number string
	rest := words
	switch {
	case len(words) == 1:
		number, rest = strings.TrimRight(words[0], listMarks), nil
	case isUnit(1) && isNumber(words[0]):
		number, rest = words[0], words[2:]
	case len(words) > 1 && isNumber(words[0]):
		number, rest = words[0], words[1:]
	case len(words) > 2 && isUnit(last):
		number, rest = words[last-1], words[:last-1]
	}
	count, err := strconv.Atoi(number)
	if err != nil || !isNumber(number) {
		return Answer{}, words
	}
	return Answer{HasMoves: true, Moves: count}, rest
}

// pathOf reports whether the words are moves, with nothing between them but fillers and the labels of a list.
func pathOf(words []string, p solver.Puzzle) (string, bool) {
	var moves forms
	labels := 0
	endsInMove := false
	for len(words) > 0 {
		move, length := nextMove(words, p)
		word := words[0]
		switch {
		case length > 0:
			moves.add(word, move)
		case word == ">", word == "→", slices.Contains(fillers, strings.ToLower(word)):
		case word[:len(word)-1] == strconv.Itoa(labels+1) && strings.ContainsAny(word, listMarks):
			labels++
		default:
			return "", false
		}
		endsInMove = length > 0
		words = words[max(length, 1):]
	}
	path, agree := moves.path(p.Kind)
	return path, agree && endsInMove
}

// forms are the moves of a text, by how they were written.
type forms struct {
	letters, words, arrows []string
	hasOtherArrow          bool // than the one that also joins moves
}

func (f *forms) add(written, move string) {
	_, isDirection := directions[strings.ToLower(written)]
	switch {
	case !isDirection:
		f.letters = append(f.letters, move)
	case isMoveLetter(rune(written[0])):
		f.words = append(f.words, move)
	default:
		f.arrows = append(f.arrows, move)
		f.hasOtherArrow = f.hasOtherArrow || written != "→"
	}
}

// path reports whether all the forms that are used give one path, as in "D (down), L (left)".
func (f *forms) path(kind *grid.Kind) (string, bool) {
	path := ""
	all := [][]string{f.letters, f.words}
	if f.hasOtherArrow || len(f.letters)+len(f.words) == 0 {
		all = append(all, f.arrows)
	}
	for _, moves := range all {
		again := kind.JoinPath(moves)
		path = cmp.Or(path, again)
		if again != "" && !strings.EqualFold(again, path) {
			return "", false
		}
	}
	return path, true
}

func isMoveLetter(c rune) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// nextMove returns the move or the run of letters that the words start with, and how many words that takes, or 0.
func nextMove(words []string, p solver.Puzzle) (string, int) {
	kind := p.Kind
	if kind.Letters == "" {
		return nextWordMove(words, p)
	}
	word := words[0]
	own := directionLetters(kind)
	if dir, ok := directions[strings.ToLower(word)]; ok && own != "" {
		return own[dir : dir+1], 1
	}
	if strings.Trim(strings.ToLower(word), strings.ToLower(kind.Letters)) == "" {
		return kind.TidyPath(word), 1
	}
	// Another kind's letters count only as capitals, since in small ones they spell too many words.
	for _, other := range alphabets[1:] {
		if own != "" && strings.Trim(word, other) == "" {
			return strings.Map(func(c rune) rune { return rune(own[strings.IndexRune(other, c)]) }, word), 1
		}
	}
	return "", 0
}

// directionLetters returns a kind's letters for up, right, down and left, or "" if it has none.
func directionLetters(kind *grid.Kind) string {
	for _, alphabet := range alphabets {
		if strings.Trim(alphabet, kind.Letters) == "" {
			return alphabet
		}
	}
	return ""
}

// nextWordMove also takes a piece's letter and the rest of its move apart, as in "B +2" or "B down 2".
func nextWordMove(words []string, p solver.Puzzle) (string, int) {
	word := words[0]
	if p.Kind.IsMoveName(word) && !isNumber(word) {
		return word, 1
	}
	if len(word) != 1 || !isMoveLetter(rune(word[0])) || len(words) < 2 {
		return "", 0
	}
	if joined := word + words[1]; strings.IndexAny(words[1], "+-") == 0 && p.Kind.IsMoveName(joined) {
		return joined, 2
	}
	dir, isDirection := directions[strings.ToLower(words[1])]
	if !isDirection || len(words) < 3 {
		return "", 0
	}
	distance, err := strconv.ParseUint(strings.TrimRight(words[2], listMarks), 10, 16)
	if err != nil {
		return "", 0
	}
	return slideName(p, strings.ToUpper(word)[0], dir, int(distance)), 3
}

// slideName names a slide by its sign, which is plus for right or down. A piece that does not lie that way gets a
// name that is no move, because its sign alone would turn the slide into a possible one.
func slideName(p solver.Puzzle, letter byte, dir grid.Direction, distance int) string {
	down, right := dir.Delta()
	for _, piece := range p.Kind.PiecesOn(p.Board) {
		if piece.Char == letter && (piece.Width > piece.Height) != (right != 0) {
			return fmt.Sprintf("%c-%s-%d", letter, [...]string{"up", "right", "down", "left"}[dir], distance)
		}
	}
	return fmt.Sprintf("%c%+d", letter, (down+right)*distance)
}
