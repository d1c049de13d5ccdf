package grid

// A Text is the input from some line on, as Kind.ReadText sees it.
type Text struct {
	// Line returns line n, counted from 0, as it was written but for its end. It reports false past the end of the
	// input, and 128 KiB after the start of line 0. It may wait for input, so ask for no more lines than you need.
	Line func(n int) (line string, ok bool)

	// Expected is set if the user named this kind, or if the file has already had a puzzle of it. Unless it is set,
	// take only text that could not be anything else.
	Expected bool

	// AwaitsTitle is set if the puzzle just before the text is of this kind, and its Reading had AwaitsTitle.
	// Notes that have a Name then give it to that puzzle.
	AwaitsTitle bool
}

// A Reading is what Kind.ReadText found at the start of a Text. The zero value means that the text is not in the
// kind's format. Lines with neither cells nor a fault are notes, which are passed over if the kind was expected.
type Reading struct {
	Lines int    // how many lines it takes, with any title or notes before and after the board
	Line  int    // the one among them, counted from 0, that has the fault or else starts the board
	Name  string // the puzzle's title, if it has one
	Board Board  // the caller keeps it, and checks it as it does any board
	Fault string // why the lines make no board, if they are a malformed puzzle of this kind

	// AwaitsTitle says that the lines after the puzzle may yet name it. On a pipe it waits 50 ms for them, or,
	// once a puzzle of the file has been named so, for as long as they take.
	AwaitsTitle bool
}

// Lines returns the text that has just these lines.
func Lines(lines []string, expected bool) Text {
	line := func(n int) (string, bool) {
		if n >= len(lines) {
			return "", false
		}
		return lines[n], true
	}
	return Text{Line: line, Expected: expected}
}
