// Package input reads puzzles as people save them: judge text, JSON or a kind's own format, in files, folders and
// streams.
//
// A malformed puzzle is a job with a Fault, so that results stay aligned with the input. An error means that the
// input is unreadable, and ends the stream. A job without a Fault has yet to pass Puzzle.Check. Its cells are valid
// only until the next job, since fresh memory would cost more than reading does.
//
// # Layers
//
// Package scan is the window on the text. Above it stand the readers of one format each: package judge for text
// exactly as a judge writes it, package loosejson for JSON, and a kind's own ReadText. This package is the tolerant
// layer on top. It hands text to those readers, and makes sense of the lines that they decline.
//
// It goes by what lines look like, and uses the numbers in the file only to check. So a size line that lies costs
// one invalid puzzle, and never swallows the next. Each question about a line has a table of named rules, of which
// the first that applies gives the answer:
//
//	between.go   What is this line between puzzles?
//	rows.go      Is this line another row of the board, and is it at fault?
//	notes.go     Is this line a row with a note after it?
//	firstrow.go  Is this line a board's first row with a note after it?
//	params.go    Is this line among the numbers that close the puzzle?
//	formats.go   May a kind's own format have these lines?
//
// Every rule has a case under testdata, and a test fails if it has none.
//
// The scanner is never ahead of the line being decided, which is peeked at and then taken. So any reader can take
// over at the start of any line. A rule looks ahead one line at a time, and only when the line leaves it in doubt.
// Nothing waits for more bytes than it needs, so a puzzle is yielded though its stream stays open. The file pause.go
// has the one place where time matters.
package input
