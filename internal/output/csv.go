package output

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

func appendCSVHeader(dst []byte, opts *Options) []byte {
	dst = append(dst, "id,kind,name,status,moves,path"...)
	if opts.Paths {
		dst = append(dst, ",paths"...)
	}
	dst = append(dst, ",error,source,meta"...)
	if opts.Puzzles {
		dst = append(dst, ",grid,params,max_moves"...)
	}
	return append(dst, '\n')
}

func appendCSV(dst []byte, r *tasks.Result, opts *Options) []byte {
	dst = r.ID.Append(dst)
	dst = append(dst, ',')
	dst = append(dst, r.KindName()...)
	dst = append(dst, ',')
	dst = AppendCSVText(dst, r.Name)
	dst = append(dst, ',')
	dst = append(dst, r.Status...)
	dst = append(dst, ',')
	if r.Status.HasPath() {
		dst = appendNumbers(dst, r.Moves())
	}
	dst = append(dst, ',')
	dst = append(dst, r.Path...)
	if opts.Paths {
		dst = append(dst, ',')
		if r.Paths > 0 {
			dst = appendNumbers(dst, r.Paths)
		}
	}
	for _, text := range [...]string{r.Error, source(r), string(r.Meta)} {
		dst = append(dst, ',')
		dst = AppendCSVText(dst, text)
	}
	if opts.Puzzles {
		dst = append(dst, ',')
		dst = appendCSVPuzzle(dst, &r.Job)
	}
	return append(dst, '\n')
}

// appendCSVPuzzle appends the grid, params and max_moves. Slashes separate the rows, which keeps a job on one line.
func appendCSVPuzzle(dst []byte, job *tasks.Job) []byte {
	p := &job.Puzzle
	if len(p.Cells) == 0 {
		return append(dst, ",,"...)
	}
	start := len(dst)
	for row := range p.Rows {
		if row > 0 {
			dst = append(dst, '/')
		}
		dst = append(dst, p.Row(row)...)
	}
	if slices.ContainsFunc(p.Kind.Symbols, isSpecialInCSV) {
		dst = AppendCSVText(dst[:start], string(dst[start:]))
	}
	dst = append(dst, ',')
	dst = appendNumbers(dst, p.Params...)
	dst = append(dst, ',')
	return appendNumbers(dst, job.Limit())
}

func isSpecialInCSV(symbol grid.Symbol) bool { return strings.IndexByte(`",;=+-@`, symbol.Char) >= 0 }

// csvControls are the control codes that a field may hold.
const csvControls = "\t\r\n"

// AppendCSVText appends a field that a spreadsheet will read as text, and as one cell.
func AppendCSVText(dst []byte, text string) []byte {
	text = escape(text, csvControls)
	if mayBeFormula(text) {
		text = "'" + text // A spreadsheet takes what follows an apostrophe as text.
	}
	// Some spreadsheets also split unquoted fields at semicolons and tabs.
	if !strings.ContainsAny(text, `",;`+csvControls) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	dst = append(dst, strings.ReplaceAll(text, `"`, `""`)...)
	return append(dst, '"')
}

// mayBeFormula reports whether a spreadsheet might evaluate the text.
func mayBeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.ContainsRune("=+-@＝＋－＠", first) || strings.IndexAny(text, csvControls) == 0
}

// source returns where a job came from, as FILE:LINE, or nothing.
func source(r *tasks.Result) string {
	if r.File == "" {
		return ""
	}
	return r.File + ":" + strconv.Itoa(r.Line)
}
