package main

import (
	"slices"
	"testing"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/kindtest"
)

func TestTheBoundKeepsPathsShortest(t *testing.T) {
	boards := kindtest.Generate(t, kind(), grid.Shape{Rows: 2, Cols: 4}, 20)
	kindtest.Check(t, kind(), boards...)
}

func TestKnownBoards(t *testing.T) {
	nearlyDone := grid.Board{Rows: 3, Cols: 3, Cells: []byte("1234.6758")}
	twoSwapped := grid.Board{Rows: 2, Cols: 3, Cells: []byte("21345.")}
	if got := kindtest.Check(t, kind(), nearlyDone, twoSwapped); !slices.Equal(got, []int{2, -1}) {
		t.Errorf("got %v moves", got)
	}
}
