package output

import "slices"

// Shrink frees the memory that large results have left in the Writer. What is buffered stays.
func (w *Writer) Shrink() {
	w.buf = slices.Clone(w.buf)
	w.table.lines = slices.Clone(w.table.lines)
}
