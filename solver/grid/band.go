package grid

// A Band is some neighbouring rows of a board, or columns. From counts from 0.
type Band struct {
	Columns     bool
	From, Count int
}

// Shift returns where a row or column is once the band is cut out. One inside the band gets the place that follows it.
func (band Band) Shift(line int) int {
	if line < band.From {
		return line
	}
	return max(line-band.Count, band.From)
}

// Without returns a copy of the board from which a band is cut out. It leaves the Params as they are.
func (b Board) Without(band Band) Board {
	rest := Board{Rows: b.Rows, Cols: b.Cols, Params: b.Params, Cells: make([]byte, 0, len(b.Cells))}
	end := band.From + band.Count
	if !band.Columns {
		rest.Rows -= band.Count
		rest.Cells = append(rest.Cells, b.Cells[:band.From*b.Cols]...)
		rest.Cells = append(rest.Cells, b.Cells[end*b.Cols:]...)
		return rest
	}
	rest.Cols -= band.Count
	for row := range b.Rows {
		rest.Cells = append(rest.Cells, b.Row(row)[:band.From]...)
		rest.Cells = append(rest.Cells, b.Row(row)[end:]...)
	}
	return rest
}
