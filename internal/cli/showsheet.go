package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/sheet"
	"github.com/puzzleq/puzzleq/tasks"
)

// checkSheetFlags refuses the flags that --sheet would have to ignore.
func (v *viewer) checkSheetFlags(cmd *cobra.Command, _ []string) error {
	switch {
	case !cmd.Flags().Changed("sheet"):
		return nil
	case v.sheet == "":
		return usageError(cmd, "--sheet takes the name of a file, or -")
	case v.svg != "":
		return usageError(cmd, "--sheet cannot go with --svg")
	case v.play:
		return usageError(cmd, "--sheet cannot go with --play")
	case v.app.json:
		return usageError(cmd, "--sheet cannot go with --json")
	case v.req.Path != "":
		return usageError(cmd, "--sheet cannot go with --path, except with an empty one to leave out the solutions")
	}
	return nil
}

// showSheet puts all the puzzles of a subject on one page, which it writes only once it has them all.
func (v *viewer) showSheet(ctx context.Context, subject string) error {
	if v.sheet != "-" {
		if err := checkOutFile(v.sheet, subject); err != nil {
			return err
		}
	}
	v.headings.out = output.NewWriter(io.Discard, output.Options{}) // They are only counted.
	v.headings.noTotal = true

	var page sheet.Sheet
	var firstError string
	err := v.eachResult(ctx, subject, func(result *tasks.Result) error {
		firstError = cmp.Or(firstError, result.Error)
		if err := v.headings.add(result); err != nil {
			return err
		}
		return page.Add(result)
	})
	if err != nil {
		return err
	}
	if !page.HasBoards() {
		return fmt.Errorf("no sheet was written, since no puzzle is valid: %s",
			cmp.Or(firstError, "the search for its board has not finished"))
	}
	if err := v.writeSheet(&page); err != nil {
		return err
	}
	v.app.note(v.sheetSummary())
	return nil
}

func (v *viewer) writeSheet(page *sheet.Sheet) error {
	var html bytes.Buffer
	if err := page.Write(&html, sheetTitle(v.sheet)); err != nil {
		return err
	}
	if v.sheet == "-" {
		_, err := html.WriteTo(v.app.stdout)
		return err
	}
	return replaceFile(v.sheet, html.Bytes())
}

// sheetTitle returns the name of the sheet's file, without its extension.
func sheetTitle(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if name == "-" || name == "" {
		return "Puzzles"
	}
	return name
}

func (v *viewer) sheetSummary() string {
	summary := "puzzles on the sheet: " + countText(v.headings.written)
	if statuses := v.headings.counts.text(); statuses != "" {
		summary += " (" + statuses + ")"
	}
	return summary
}
