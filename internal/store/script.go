package store

import (
	"embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/redis/go-redis/v9"
)

// luaFiles has a file for each step in lua, and the modules that steps share in lua/lib.
//
// Redis has no require, and runs all of a script at every call. So a step is joined with what it needs here:
//
//   - A module that it requires is put before it, without the functions that nothing calls.
//     So a module must define each function before its first use.
//   - The modules keys, args and const have no files. Each keys.NAME becomes an element of KEYS,
//     each args.NAME an element of ARGV, and each const.NAME its value from luaConstants.
//
// Every argument is a string: a number in digits, a flag as 'true' or 'false', a list or a map as JSON.
//
//go:embed lua
var luaFiles embed.FS

// A script is a step in the form that Redis runs.
type script struct {
	*redis.Script
	keys []string // the names of its KEYS, in order
	args []string // the names of its ARGV, in order
}

// A step gives its script, which it builds at the first use. Most commands need few of them.
type step func() *script

// loadStep returns the step in the file lua/NAME.lua.
func loadStep(name string) step {
	return sync.OnceValue(func() *script { return replaceNames(joinedCode(name)) })
}

// joinedCode returns a step after its modules.
func joinedCode(name string) string {
	var lines []string
	appendFile(&lines, "lua/"+name+".lua", map[string]bool{"keys": true, "args": true, "const": true})
	return withoutUnusedFunctions(strings.Join(lines, "\n"))
}

// appendFile appends the code of a file. A line that requires a module is replaced by that module, if it is new.
func appendFile(lines *[]string, path string, included map[string]bool) {
	source, err := luaFiles.ReadFile(path)
	if err != nil {
		panic(err) // The files are part of the program.
	}
	for line := range strings.Lines(string(source)) {
		line = strings.TrimRight(line, "\r\n")
		module, isRequire := requiredModule(line)
		switch {
		case isRequire && !included[module]:
			included[module] = true
			appendFile(lines, "lua/lib/"+module+".lua", included)
			*lines = (*lines)[:len(*lines)-1] // A module's last line is "return NAME".
		case isRequire, isBlankOrComment(line):
		default:
			code, _, _ := strings.Cut(line, " -- ")
			*lines = append(*lines, code)
		}
	}
}

// requiredModule reads a line of the form "local NAME = require('NAME')".
func requiredModule(line string) (name string, ok bool) {
	_, rest, ok := strings.Cut(line, " = require('")
	return strings.TrimSuffix(rest, "')"), ok
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || strings.HasPrefix(line, "--")
}

// withoutUnusedFunctions removes each "function MODULE.NAME(" that no later code calls, down to its "end".
// It works from the last to the first, so a function that only an unused one calls goes too.
func withoutUnusedFunctions(code string) string {
	const opening, closing = "\nfunction ", "\nend"
	parts := strings.Split(code, opening)
	kept := ""
	for _, part := range slices.Backward(parts[1:]) {
		name, _, _ := strings.Cut(part, "(")
		_, afterFunction, _ := strings.Cut(part, closing)
		if strings.Contains(afterFunction, name+"(") || strings.Contains(kept, name+"(") {
			kept = opening + part + kept
		} else {
			kept = afterFunction + kept
		}
	}
	return parts[0] + kept
}

// replaceNames gives each key and argument that the code uses a position, and each constant its value.
func replaceNames(code string) *script {
	s := new(script)
	code = replaceMembers(code, "keys", func(name string) string { return "KEYS[" + positionIn(&s.keys, name) + "]" })
	code = replaceMembers(code, "args", func(name string) string { return "ARGV[" + positionIn(&s.args, name) + "]" })
	code = replaceMembers(code, "const", luaConstants().get)
	s.Script = redis.NewScript(code)
	return s
}

// replaceMembers replaces each MODULE.NAME in the code with what replacement returns for the name.
func replaceMembers(code, module string, replacement func(name string) string) string {
	parts := strings.Split(code, module+".")
	for i := 1; i < len(parts); i++ {
		rest := strings.TrimLeftFunc(parts[i], func(c rune) bool { return unicode.IsLetter(c) || c == '_' })
		name := strings.TrimSuffix(parts[i], rest)
		parts[i] = replacement(name) + rest
	}
	return strings.Join(parts, "")
}

// positionIn adds a name to a list unless it is there, and returns its position as Lua counts.
func positionIn(names *[]string, name string) string {
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
	return strconv.Itoa(slices.Index(*names, name) + 1)
}
