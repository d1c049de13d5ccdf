package input

import "github.com/puzzleq/puzzleq/solver/grid"

// A Config is a way of reading that only tests can choose.
type Config struct {
	MoreKinds    []*grid.Kind
	NoFormats    bool
	TolerantOnly bool
	Trace        func(rule string)
}

// With returns the options for reading that way.
func (o Options) With(c Config) Options {
	o.hooks = &testHooks{moreKinds: c.MoreKinds, noFormats: c.NoFormats, tolerantOnly: c.TolerantOnly, trace: c.Trace}
	return o
}

// RuleNames returns the names of the rules in all the tables.
func RuleNames() []string {
	var names []string
	names = appendNames(names, betweenRules)
	names = appendNames(names, rowRules)
	names = appendNames(names, rowFaultRules)
	names = appendNames(names, rowNoteRules)
	names = appendNames(names, firstRowNoteRules)
	names = appendNames(names, paramRules)
	names = appendNames(names, offerRules)
	return names
}

func appendNames[Verdict any](names []string, rules []rule[Verdict]) []string {
	for _, rule := range rules {
		names = append(names, rule.name)
	}
	return names
}
