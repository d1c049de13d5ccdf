package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes switches on a console's virtual terminal mode, without which it prints escape sequences as text.
// It fails on a console that has no such mode. The file must be one for output.
func enableEscapes(file *os.File) error {
	console := windows.Handle(file.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(console, &mode); err != nil {
		return err
	}
	mode |= windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING
	return windows.SetConsoleMode(console, mode)
}
