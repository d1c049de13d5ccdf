//go:build !windows

package cli

import "os"

// enableEscapes has nothing to do, since these terminals take escape sequences as they are.
func enableEscapes(*os.File) error { return nil }
