package sokoban

import (
	"errors"
	"strings"
)

// maxExpanded is the length of the largest level, with a bar after each row.
const maxExpanded = maxSide * (maxSide + 1)

// A group is what has been read inside a pair of brackets, or outside them all.
type group struct {
	cells string
	times int
}

// expandRuns writes out a line in run-length form, where "3#" is "###" and "2(#-)" is "#-#-".
func expandRuns(line string) (string, error) {
	if !strings.ContainsAny(line, digits+"()") {
		return line, nil
	}
	open := []group{{}}
	count := 0
	for _, c := range line {
		if strings.ContainsRune(digits, c) {
			count = min(10*count+int(c-'0'), maxExpanded+1)
			continue
		}
		run := group{cells: string(c), times: max(count, 1)}
		count = 0
		if c == '(' {
			open = append(open, group{times: run.times})
			continue
		}
		if c == ')' && len(open) == 1 {
			return "", errors.New("a ) closes no group")
		}
		if c == ')' {
			run = open[len(open)-1]
			open = open[:len(open)-1]
		}
		inner := &open[len(open)-1]
		if len(inner.cells)+run.times*len(run.cells) > maxExpanded {
			return "", errTooLarge
		}
		inner.cells += strings.Repeat(run.cells, run.times)
	}
	if count > 0 {
		return "", errors.New("the row ends in a number, with no cell to repeat")
	}
	if len(open) > 1 {
		return "", errors.New("a ( is never closed")
	}
	return open[0].cells, nil
}
