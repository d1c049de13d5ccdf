package store

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sources returns the files that match a pattern, by their names without folder or extension.
func sources(t *testing.T, pattern string) map[string]string {
	files, err := fs.Glob(luaFiles, pattern)
	if err != nil || len(files) == 0 {
		t.Fatal("no files: ", err)
	}
	texts := map[string]string{}
	for _, file := range files {
		text, err := luaFiles.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts[strings.TrimSuffix(path.Base(file), ".lua")] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return texts
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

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
	return sortedSet(names)
}

func TestHeadersListExactlyTheKeysAndArguments(t *testing.T) {
	for name, source := range sources(t, "lua/*.lua") {
		header, _, _ := strings.Cut(source, "\n\n")
		script := loadStep(name)()
		if listed := listedUnder(header, "Keys:", "Arguments:"); !slices.Equal(listed, sortedSet(script.keys)) {
			t.Errorf("%s lists the keys %v, and uses %v", name, listed, script.keys)
		}
		if listed := listedUnder(header, "Arguments:", "Reply:"); !slices.Equal(listed, sortedSet(script.args)) {
			t.Errorf("%s lists the arguments %v, and uses %v", name, listed, script.args)
		}
		if !strings.Contains(header, "\n-- Reply: ") {
			t.Errorf("%s does not give its reply", name)
		}
	}
}

func TestEveryConstantIsUsed(t *testing.T) {
	var used []string
	for name := range sources(t, "lua/*.lua") {
		replaceMembers(joinedCode(name), "const", func(constant string) string {
			used = append(used, constant)
			return ""
		})
	}
	if defined := slices.Sorted(maps.Keys(luaConstants())); !slices.Equal(sortedSet(used), defined) {
		t.Errorf("Lua uses the constants\n%v\nbut Go defines\n%v", sortedSet(used), defined)
	}
}

// The joined files share one scope, so Redis would not notice a missing require.
func TestFilesRequireExactlyWhatTheyUse(t *testing.T) {
	modules := sources(t, "lua/lib/*.lua")
	known := append(slices.Collect(maps.Keys(modules)), "keys", "args", "const")
	use := regexp.MustCompile(`(?:^|[^.\w])(` + strings.Join(known, "|") + `)\.\w`)

	files := sources(t, "lua/*.lua")
	for name, source := range modules {
		files["lib/"+name] = source
		if !strings.HasSuffix(source, "\nreturn "+name+"\n") {
			t.Errorf("the module %s does not end by returning its name", name)
		}
	}
	for file, source := range files {
		var required, used []string
		for line := range strings.SplitSeq(source, "\n") {
			if module, ok := requiredModule(line); ok {
				required = append(required, module)
			}
			code, _, _ := strings.Cut(line, "--")
			for _, match := range use.FindAllStringSubmatch(code, -1) {
				if "lib/"+match[1] != file {
					used = append(used, match[1])
				}
			}
		}
		if !slices.Equal(required, sortedSet(used)) {
			t.Errorf("%s requires %v, and uses %v", file, required, sortedSet(used))
		}
	}
}

// A missing function would fail only in the branch that calls it.
func TestEveryFunctionThatAStepCallsIsKept(t *testing.T) {
	modules := slices.Collect(maps.Keys(sources(t, "lua/lib/*.lua")))
	moduleCall := regexp.MustCompile(`\b(?:` + strings.Join(modules, "|") + `)\.\w+\(`)
	for name := range sources(t, "lua/*.lua") {
		code := joinedCode(name)
		for _, call := range moduleCall.FindAllString(code, -1) {
			if !strings.Contains(code, "\nfunction "+call) {
				t.Errorf("%s calls %s), which it does not have", name, call)
			}
		}
	}
}
