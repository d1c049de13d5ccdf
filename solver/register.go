package solver

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// Register adds a kind to those that this process knows by name, or says what is wrong with it. Do that before you
// read a file or start a worker or a server, and do not change the kind afterwards.
func Register(kind *grid.Kind) error {
	if err := checkNewKind(kind); err != nil {
		return fmt.Errorf("cannot register the kind %.40q: %w", kind.Name, err)
	}
	registering.Lock()
	defer registering.Unlock()
	if _, err := KindNamed(kind.Name); err == nil {
		return fmt.Errorf("cannot register the kind %q: there is one of that name", kind.Name)
	}
	known.Store(new(append(Kinds(), kind)))
	return nil
}

// These patterns keep a kind's text harmless in keys, CSV and pictures.
var (
	kindName    = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`)
	moveLetters = regexp.MustCompile(`^[A-Za-z]*$`)
	colorCode   = regexp.MustCompile(`^(#[0-9A-Fa-f]{6})?$`)
)

// maxSide is what pictures and the reader are made for.
const maxSide = 4096

func checkNewKind(kind *grid.Kind) error {
	switch {
	case !kindName.MatchString(kind.Name):
		return errors.New("a name is a small letter and then up to 31 of those, digits, - and _")
	case !moveLetters.MatchString(kind.Letters):
		return errors.New("its Letters must be from A to Z, in either case")
	case kind.MaxSide < 1 || kind.MaxSide > maxSide:
		return fmt.Errorf("its MaxSide must be from 1 to %d", maxSide)
	case len(kind.Symbols) == 0:
		return errors.New("it has no Symbols")
	case slices.ContainsFunc(kind.Params, func(param grid.Param) bool { return param.Name == "" || param.Len < 1 }):
		return errors.New("each of its Params needs a Name and a Len")
	}
	for _, symbol := range kind.Symbols {
		if err := checkSymbol(symbol, kind.Symbols); err != nil {
			return fmt.Errorf("the symbol %q %w", symbol.Char, err)
		}
	}
	return checkPlainRules(kind)
}

func checkSymbol(symbol grid.Symbol, all []grid.Symbol) error {
	var chars, movers string
	for _, other := range all {
		chars += string(other.Char)
		if other.Role == grid.Mover && other.Parts == "" {
			movers += string(other.Char)
		}
	}
	parts := symbol.Parts
	switch {
	case symbol.Char < ' ' || symbol.Char > '~':
		return errors.New("is not printable ASCII")
	case strings.Count(chars, string(symbol.Char)) > 1:
		return errors.New("is given twice")
	case !colorCode.MatchString(symbol.Color):
		return errors.New("needs its Color as #rrggbb")
	case parts == "":
		return nil
	case len(parts) != 2 || !strings.Contains(chars, parts[:1]) || !strings.Contains(movers, parts[1:]):
		return errors.New("needs as its Parts the Char of a cell and that of a mover")
	}
	return nil
}
