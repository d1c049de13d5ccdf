package cmdexe

import (
	"os"
	"testing"
)

func TestFirstProgram(t *testing.T) {
	for command, want := range map[string]string{
		`a.exe`:                            `a.exe`,
		` @python  solve.py`:               `python`,
		`.\build\a --fast`:                 `.\build\a`,
		`"C:\Program Files (x86)\a.exe" x`: `C:\Program Files (x86)\a.exe`,
		`(a|b)`:                            `a`,
		`a&&b`:                             `a`,
		`./a.out`:                          `.`,
		`ECHO 2 & exit 1`:                  ``,
		`cd..&a`:                           ``,
		`D: && a`:                          ``,
		`%JAVA_HOME%\bin\java Main`:        ``,
		`2>nul a`:                          ``,
		`a/fast`:                           ``,
		``:                                 ``,
	} {
		if got := firstProgram(command); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestFoundNoProgram(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", ".")
	if err := os.WriteFile("here.exe", nil, 0o700); err != nil {
		t.Fatal(err)
	}
	const english = "'gone' is not recognized as an internal or external command,\r\noperable program or batch file."
	for _, test := range []struct {
		command string
		code    int
		stderr  string
		want    bool
	}{
		{"gone --fast", 1, "a message in another language", true},
		{"./here.exe", 1, "", true},
		{"cd sub && gone", 1, english, true},
		{"here.exe", 9009, "", true},
		{"here.exe", 1, "IndexError", false},
		{"exit 1", 1, "", false},
		{"gone & here.exe", 3, english, false},
	} {
		if got := FoundNoProgram(test.command, test.code, []byte(test.stderr)); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}
