package reply_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/internal/verify/reply"
	"github.com/puzzleq/puzzleq/solver"
)

func puzzles(t testing.TB) map[string]solver.Puzzle {
	all := map[string]solver.Puzzle{}
	for kind, rows := range map[string]string{
		"marble": "B.#R ..O.", "pacman": "P.PX .G.. ....", "sokoban": "#@-$.#", "rushhour": "ooBo AABo oooo xooo",
	} {
		all[kind] = testbed.Puzzle(t, kind, rows)
	}
	return all
}

func describe(answer reply.Answer, err error) string {
	switch {
	case err != nil:
		return "malformed"
	case answer.Unsolvable:
		return "unsolvable"
	case answer.HasMoves:
		return strings.TrimSpace(fmt.Sprint(answer.Moves, " ", answer.Path))
	}
	return answer.Path
}

// check takes, for each answer, the replies that must give it.
func check(t *testing.T, kind string, replies map[string][]string) {
	t.Helper()
	p := puzzles(t)[kind]
	for want, texts := range replies {
		for _, text := range texts {
			if got := describe(reply.Read(text, p)); got != want {
				t.Errorf("%s %q: got %q, want %q", kind, text, got, want)
			}
		}
	}
}

func TestFormsOfMoves(t *testing.T) {
	check(t, "marble", map[string][]string{
		"DL": {
			"DL", "dl", " D L\n", "D,L", "D, L.", "D; L", "D-L", "D/L", "D|L", "D -> L", "D→L", "D => L", "D > L",
			"down left", "Down || Left", "DOWN, then left!", "tilt down and tilt left", "down → left", "south, west",
			"↓←", "↓ ←", "⬇️⬅️", "v<", `\downarrow \leftarrow`, `\text{D} \to \text{L}`, `$\left[D,\,L\right]$`,
			"**DL**", "`DL`", `["down", "left"]`, "('D', 'L')", "SW", "Path: DL", "D，L",
			"1. Down\n2. Left", "Step 1: down\nStep 2: left", "- down\n- left", "1) D 2) L",
			"D (down), L (left)", "DL (down, left)", "1. down ↓ 2. left ←", `{"answer": "DL"}`,
		},
		"RD":   {"Path: →↓", `{"moves":["→","↓"]}`, "move →, then ↓", "right (→), down (↓)"},
		"DRL":  {"↓→←", "↓ -> → -> ←", "v><", "down, right, left"},
		"2 DL": {"2 DL", "2\nDL", "DL (2 moves)", "2 moves: D, L"},
		"2":    {"2", "2 moves", "2."},
		"unsolvable": {
			"unsolvable", "Unsolvable.", "IMPOSSIBLE", "-1", "**No solution**", "There is no solution.",
			"The puzzle is unsolvable", "It's impossible", "not solvable", "None", `\text{unsolvable}`,
			"-1 (unsolvable)", "Impossible (-1).", "impossible within 10 moves", `{"answer": -1}`,
		},
		"malformed": {
			"", " ", "...", "DX", "D...L", `D \ldots L`, "R3", "3R x2", "right x3", "D 2", "down, then", "DL or LD",
			"I would go down and then left", "The red marble rolls", "not unsolvable", "solvable", "news", "unsure",
			"2. Left", "1. Down 3. Left", "maybe DL", "-2", "2.5", "99999999999999999999",
			"D (left)", "2DL", "answer", "-1 DL",
		},
	})
	check(t, "pacman", map[string][]string{
		"EE":        {"ee", "east east", "right, right", "→→", "RR", ">>"},
		"malformed": {"rr", "RE", "red"},
	})
	check(t, "sokoban", map[string][]string{
		"rR":        {"rR", "r, R", "rR (right, right)"},
		"rr":        {"right right", "→→"},
		"malformed": {"3UluR", "u2R"},
	})
	check(t, "rushhour", map[string][]string{
		"B+2 A+2": {
			"B+2 A+2", "B+2, A+2.", "B+2->A+2", "B+2 → A+2", "B +2, A +2", "B down 2, A right 2.", "B↓2 A→2",
			"1. B+2\n2. A+2", "- B+2\n- A+2", `["B+2","A+2"]`, "move B down 2, then move A right 2",
		},
		"B-1":       {"B−1", "b up 1"},
		"B-right-2": {"B right 2"},
		"2 B+2 A+2": {"2 B+2 A+2"},
		"malformed": {"B down", "B", "slide the truck", "B+2 and so on"},
	})
}

func TestTheLastMarkedPlaceCounts(t *testing.T) {
	const fence = "```"
	check(t, "marble", map[string][]string{
		"DL": {
			"Red drops, then rolls left.\n<answer>DL</answer>",
			"<answer>UU</answer> No, wait. <ANSWER>\ndown\nleft\n</ANSWER> Good luck!",
			"<answer>DL",
			"<answer>DL</answer> I have used <answer> tags, as you asked.",
			"<answer>DL</answer>\nThis answer is optimal.",
			"<answer>DL</answer>\n" + fence + "\n#R.#\n" + fence,
			"<answer>" + fence + "\nDL\n" + fence + "</answer>",
			`<answer>\boxed{DL}</answer>`,
			`First \boxed{R}, but really $\boxed{\text{D, L}}$.`,
			"Try this:\n" + fence + "text\nDL\n" + fence + "\nIt works.",
			"So " + fence + "DL" + fence,
			"Thinking...\nAnswer: DL\nRed then drops.",
			"Answer: R\nNo.\n**Final answer:** down, left",
			"## Answer\n\nDL\n\nRed then drops.",
			"Answer:\n1. down\n2. left",
			"Answer:\n\n1. down\n\n2. left\n\nThat is all.",
			"Answer: D\nL",
			"Answer:\nDL\nExplanation: red drops.",
			"Answer: DL\n1. Down drops red.",
			"Answer: the answer is DL",
			"The answer is:\nDL\n\nGood luck!",
			"<answer>DL</answer> Without the wall, the answer is D.",
			`<answer>DL</answer> I have used <answer></answer>, not \boxed{}.`,
			"Answer: DL\n<think>Or <answer>R</answer>?",
			"İİİ, so the answer is DL.",
			`Final answer: \boxed{DL}`,
			"<think>Maybe <answer>R</answer>.</think>\nDL",
		},
		"unsolvable": {"Blue drops too.\n<answer>unsolvable</answer>", "Answer: no solution", `\boxed{-1}`},
		"malformed": {
			"<answer>DL</answer> <answer>I give up</answer>",
			"<answer></answer>",
			`\boxed{DL} Or rather \boxed{?}`,
			`\boxed{DL`,
			"Answer: DL\nAnswer: I am not sure",
			"Let me think. Down, left would do.",
			"I cannot tell whether it is unsolvable.",
			"<think><answer>DL</answer></think>",
			"<think>Perhaps <answer>DL</answer>, but",
			"I doubt that the answer is DL",
			"Answer:\n1. down\n2. left, until blue stops\n3. up",
			fence + "python\nprint('DL')\n" + fence,
		},
	})
}

// units are what might make a reply slow if it came over and over.
var units = []string{
	"<answer>", "</answer>", "<answer>x</answer>", `\boxed{`, `\boxed{x}`, "}", "```", "```x```", "answer is ",
	"answer is\n", "Answer:\n", "\n", " ", "down ", "1", "→", "B down 2 ", `\`, "#", "</think>",
	"<answer> ", ", the ", "\nAnswer: D\nL", "Answer: D\n" + strings.Repeat("L\n", 1<<14),
}

// BenchmarkLinear reports how much longer a byte takes in a reply that is 16 times as long, for the worst of the units.
func BenchmarkLinear(b *testing.B) {
	for kind, p := range puzzles(b) {
		b.Run(kind, func(b *testing.B) {
			perByte := func(unit string, size int) float64 {
				text := strings.Repeat(unit, size/len(unit))
				before := b.Elapsed()
				for range (4 << 20) / size {
					_, _ = reply.Read(text, p)
				}
				return float64(b.Elapsed()-before) / (4 << 20)
			}
			var worstRatio, slowest float64
			for _, unit := range units {
				long := perByte(unit, 1<<20)
				worstRatio = max(worstRatio, long/perByte(unit, 1<<16))
				slowest = max(slowest, long)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(worstRatio, "x-per-byte")
			b.ReportMetric(slowest, "ns/byte")
		})
	}
}

// Whatever a reply holds, a path that is found in it is made of moves, and a tag at its end decides.
func FuzzRead(f *testing.F) {
	for _, unit := range units {
		f.Add(strings.Repeat(unit, 3) + "D L")
	}
	all := puzzles(f)
	f.Fuzz(func(t *testing.T, text string) {
		for kind, p := range all {
			answer, err := reply.Read(text, p)
			if err != nil || !answer.HasPath {
				continue
			}
			for move := range p.Kind.SplitPath(answer.Path) {
				if !p.Kind.IsMoveName(move) {
					t.Errorf("%s: the path %q has the move %q", kind, answer.Path, move)
				}
			}
		}
		got := describe(reply.Read(text+"\n<answer>D L</answer>", all["marble"]))
		if got != "DL" && !strings.Contains(text, "<think>") {
			t.Errorf("with a tag at the end, got %q", got)
		}
	})
}
