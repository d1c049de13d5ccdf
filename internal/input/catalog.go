package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/internal/input/judge"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// judgeKinds are the kinds that judge text is told apart into by its cells. The list is closed. Their symbols decide
// which lines look like rows, so one more symbol would change how existing files are read. Any other kind is
// recognised by its own ReadText, or else is read only where it is named.
var judgeKinds = []string{"marble", "pacman", "rectangle"}

// A catalog says which kinds a text may hold, and which reader is for each.
type catalog struct {
	known   []*grid.Kind // those that JSON may name
	forced  *grid.Kind   // the kind of every puzzle, if the user chose one
	formats []*grid.Kind // those whose own format is tried

	abc       *alphabet     // of judge text
	allowed   judge.KindSet // the kinds in abc that a board may have
	judgeKind *grid.Kind    // the forced kind, if abc has it
}

func newCatalog(known []*grid.Kind) catalog {
	c := catalog{known: known, allowed: judge.AnyKind}
	var told []*grid.Kind
	for _, name := range judgeKinds {
		told = append(told, c.find(name))
	}
	c.abc = newAlphabet(told)
	for _, kind := range known {
		if kind.ReadText != nil {
			c.formats = append(c.formats, kind)
		}
	}
	return c
}

// forcing returns the catalog for a text in which every puzzle is of one kind. With nil it changes nothing.
func (c catalog) forcing(kind *grid.Kind) catalog {
	if kind == nil {
		return c
	}
	c.forced = kind
	if kind.ReadText != nil {
		c.formats = []*grid.Kind{kind}
		return c
	}
	if c.abc.SetOf(kind) == 0 {
		c.abc = newAlphabet([]*grid.Kind{kind})
	}
	c.formats = nil
	c.allowed = c.abc.SetOf(kind)
	c.judgeKind = kind
	return c
}

// find returns the kind with that name, in any letter case, or nil.
func (c *catalog) find(name string) *grid.Kind {
	at := slices.IndexFunc(c.known, func(kind *grid.Kind) bool { return strings.EqualFold(kind.Name, name) })
	if at < 0 {
		return nil
	}
	return c.known[at]
}

// named returns the kind that a puzzle names, unless it is unknown or another one is forced.
func (c *catalog) named(name string) (*grid.Kind, error) {
	if c.forced != nil && strings.EqualFold(name, c.forced.Name) {
		return c.forced, nil
	}
	kind := c.find(name)
	if kind == nil {
		return solver.KindNamed(name) // Its error lists the kinds.
	}
	if c.forced != nil {
		return nil, c.wrongKind(kind)
	}
	return kind, nil
}

func (c *catalog) wrongKind(kind *grid.Kind) error {
	return fmt.Errorf("the puzzle's kind is %s, but %s was asked for", kind.Name, c.forced.Name)
}

// kindOfCells returns the kind of a board in the alphabet of judge text, or nil if nothing tells.
func (c *catalog) kindOfCells(cells []byte) *grid.Kind {
	if c.judgeKind != nil {
		return c.judgeKind
	}
	return c.abc.recognise(cells)
}
