package input

// A rule answers one question for one sort of line. The comment above it shows such a line.
type rule[Verdict any] struct {
	name    string
	applies func(*reader) bool
	verdict Verdict
}

// decide returns the verdict of the first rule that applies to the line peeked at, or the zero verdict if none does.
func decide[Verdict any](r *reader, rules []rule[Verdict]) Verdict {
	for i := range rules {
		if rules[i].applies(r) {
			if r.trace != nil {
				r.trace(rules[i].name)
			}
			return rules[i].verdict
		}
	}
	var none Verdict
	return none
}

// always is the test of a table's last rule.
func always(*reader) bool { return true }
