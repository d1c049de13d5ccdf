package store

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A header's entry is one or more names at the start of a line, as in "--   record, counts   read".
var headerEntry = regexp.MustCompile(`(?m)^--   (\w+(?:, \w+)*)  `)

// listedUnder returns the names that a header lists between two of its headings.
func listedUnder(header, heading, nextHeading string) []string {
	_, section, _ := strings.Cut(header, "\n-- "+heading)
	section, _, _ = strings.Cut(section, "\n-- "+nextHeading)
	var names []string
	for _, entry := range headerEntry.FindAllStringSubmatch(section, -1) {
		names = append(names, strings.Split(entry[1], ", ")...)
	}
	return names
}

// membersUsed returns each NAME that stands in the code as TABLE.NAME.
func membersUsed(code, table string) []string {
	var names []string
	for _, match := range regexp.MustCompile(`\b`+table+`\.(\w+)`).FindAllStringSubmatch(code, -1) {
		names = append(names, match[1])
	}
	return names
}

func TestHeadersListKeysAndArguments(t *testing.T) {
	files, err := fs.Glob(luaFiles, "lua/*.lua")
	if err != nil || len(files) == 0 {
		t.Fatal("no steps: ", err)
	}
	for _, file := range files {
		source, err := luaFiles.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		header, _, _ := strings.Cut(string(source), "\n\n")
		if !strings.Contains(header, "\n-- Reply: ") {
			t.Errorf("%s: the header does not give the reply", file)
		}
		step := readLua(strings.TrimSuffix(path.Base(file), ".lua"))
		var modules strings.Builder
		writeModules(&modules, step, map[string]bool{})

		for table, listed := range map[string][]string{
			"keys": listedUnder(header, "Keys:", "Arguments:"),
			"args": listedUnder(header, "Arguments:", "Reply:"),
		} {
			for _, name := range membersUsed(step, table) {
				if !slices.Contains(listed, name) {
					t.Errorf("%s: the header does not list %s.%s", file, table, name)
				}
			}
			usedAnywhere := membersUsed(step+modules.String(), table)
			for _, name := range listed {
				if !slices.Contains(usedAnywhere, name) {
					t.Errorf("%s: the header lists %s.%s, which nothing uses", file, table, name)
				}
			}
		}
	}
}

// Lua takes an unknown constant for nil, and so might fail only in a rare branch.
func TestEveryConstantIsDefinedAndUsed(t *testing.T) {
	var code strings.Builder
	for _, pattern := range []string{"lua/*.lua", "lua/lib/*.lua"} {
		files, _ := fs.Glob(luaFiles, pattern)
		for _, file := range files {
			source, _ := luaFiles.ReadFile(file)
			code.Write(source)
		}
	}
	used := membersUsed(code.String(), "const")
	slices.Sort(used)
	used = slices.Compact(used)

	var defined []string
	for line := range strings.Lines(luaConstants()) {
		if name, _, ok := strings.Cut(line, " = "); ok {
			defined = append(defined, name)
		}
	}
	slices.Sort(defined)
	if !slices.Equal(used, defined) {
		t.Errorf("Lua uses the constants\n%v\nbut Go defines\n%v", used, defined)
	}
}
