// Package cmdexe tells why a command failed under cmd.exe, the shell of Windows. It builds on
// every system, so that it can be tested on any.
package cmdexe

import (
	"bytes"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

const (
	// notFoundLevel is the shell's error level for a missing program. It is the exit code only
	// if a batch file passes it on. Otherwise the shell exits 1, as a program that crashes may.
	notFoundLevel = 9009
	// notFoundText is the shell's message for it in English.
	notFoundText = "is not recognized as an internal or external command"
)

// builtins are the commands that the shell runs itself.
var builtins = strings.Fields(`assoc break call cd chdir cls color copy date del dir dpath echo endlocal erase exit for
	ftype goto if keys md mkdir mklink move path pause popd prompt pushd rd rem ren rename rmdir set setlocal shift
	start time title type ver verify vol`)

// FoundNoProgram reports whether a command that exited with a code failed for want of its program. In any language
// it finds that out for the program that the command begins with. For a later one it needs the English message.
func FoundNoProgram(command string, code int, stderr []byte) bool {
	if code != 1 {
		return code == notFoundLevel
	}
	if bytes.Contains(stderr, []byte(notFoundText)) {
		return true
	}
	program := firstProgram(command)
	if program == "" {
		return false
	}
	_, err := exec.LookPath(program)
	return err != nil && !errors.Is(err, exec.ErrDot) // The shell does run a program in the current folder.
}

// firstProgram returns the program that a command begins with, or "" if it is none or only the shell could tell.
func firstProgram(command string) string {
	command = strings.TrimLeft(command, " \t@(")
	word := before(command, " \t&|),;=")
	if quoted, isQuoted := strings.CutPrefix(command, `"`); isQuoted {
		word = before(quoted, `"`)
	}
	isBuiltin := slices.Contains(builtins, strings.ToLower(before(word, `.\/:(`))) // as in "cd.." or "echo("
	isDrive := strings.HasSuffix(word, ":")
	// These mark variables, escapes, redirections, and a slash that may begin an option.
	needsShell := strings.ContainsAny(word, `%!^"<>/`)
	switch {
	case strings.HasPrefix(command, "./"):
		return "." // The shell takes the rest for an option.
	case isBuiltin || isDrive || needsShell:
		return ""
	}
	return word
}

// before returns the text up to the first of some characters.
func before(text, characters string) string {
	if at := strings.IndexAny(text, characters); at >= 0 {
		return text[:at]
	}
	return text
}
