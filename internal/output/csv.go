package output

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/tasks"
)

func appendCSVHeader(dst []byte, puzzles bool) []byte {
	dst = append(dst, "id,kind,name,status,moves,path,error,source,meta"...)
	if puzzles {
		dst = append(dst, ",grid,params,max_moves"...)
	}
	return append(dst, '\n')
}

func appendCSV(dst []byte, r *tasks.Result, puzzles bool) []byte {
	dst = append(r.ID.Append(dst), ',')
	dst = append(append(dst, kindName(r)...), ',')
	dst = append(appendField(dst, r.Name), ',')
	dst = append(append(dst, r.Status...), ',')
	if r.Status.HasPath() {
		dst = appendNumbers(dst, r.Moves())
	}
	dst = append(append(dst, ','), r.Path...)
	for _, text := range [...]string{r.Error, source(r), string(r.Meta)} {
		dst = appendField(append(dst, ','), text)
	}
	if puzzles {
		dst = appendCSVPuzzle(append(dst, ','), &r.Job)
	}
	return append(dst, '\n')
}

// appendCSVPuzzle parts the rows with slashes, which keeps a job on one line.
func appendCSVPuzzle(dst []byte, job *tasks.Job) []byte {
	p := &job.Puzzle
	if len(p.Cells) == 0 {
		return append(dst, ",,"...)
	}
	for row := range p.Rows {
		dst = append(append(dst, p.Row(row)...), '/')
	}
	dst[len(dst)-1] = ','
	return appendNumbers(append(appendNumbers(dst, p.Params...), ','), job.Limit())
}

// appendField appends a user's text. A spreadsheet takes a cell that starts with
// an apostrophe for text, and some split unquoted cells at semicolons and tabs.
func appendField(dst []byte, text string) []byte {
	text = escape(text, "\t\r\n")
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	if strings.ContainsRune("=+-@＝＋－＠", first) || strings.IndexAny(text, "\t\r\n") == 0 {
		text = "'" + text
	}
	if !strings.ContainsAny(text, "\",;\t\r\n") {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func kindName(r *tasks.Result) string {
	if r.Puzzle.Kind == nil {
		return ""
	}
	return r.Puzzle.Kind.Name
}

func source(r *tasks.Result) string {
	if r.File == "" {
		return ""
	}
	return r.File + ":" + strconv.Itoa(r.Line)
}
