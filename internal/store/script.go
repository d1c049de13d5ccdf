package store

import (
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// luaFiles has a file for each step in lua, and the modules that steps share in lua/lib.
//
// Redis has no require, and runs all of a script at every call. So a step is joined with what it needs here:
//
//   - A module that it requires is put before it, without the functions that nothing calls.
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
	for {
		start, end, found := findUnusedFunction(lines)
		if !found {
			return strings.Join(lines, "\n")
		}
		lines = slices.Delete(lines, start, end)
	}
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

// findUnusedFunction returns the lines from a "function MODULE.NAME(" that nothing calls to its "end".
func findUnusedFunction(lines []string) (start, end int, found bool) {
	code := strings.Join(lines, "\n")
	for i, line := range lines {
		signature, isFunction := strings.CutPrefix(line, "function ")
		name, _, _ := strings.Cut(signature, "(")
		if isFunction && strings.Count(code, name+"(") == 1 {
			return i, i + slices.Index(lines[i:], "end") + 1, true
		}
	}
	return 0, 0, false
}

var nameFromGo = regexp.MustCompile(`\b(keys|args|const)\.\w+`)

// replaceNames gives each key and argument that the code uses a position, and each constant its value.
func replaceNames(code string) *script {
	s := new(script)
	constants := luaConstants()
	code = nameFromGo.ReplaceAllStringFunc(code, func(match string) string {
		module, name, _ := strings.Cut(match, ".")
		switch module {
		case "keys":
			return "KEYS[" + positionIn(&s.keys, name) + "]"
		case "args":
			return "ARGV[" + positionIn(&s.args, name) + "]"
		}
		return constants.get(name)
	})
	s.Script = redis.NewScript(code)
	return s
}

// positionIn adds a name to a list unless it is there, and returns its position as Lua counts.
func positionIn(names *[]string, name string) string {
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
	return strconv.Itoa(slices.Index(*names, name) + 1)
}
