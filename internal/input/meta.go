package input

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/internal/input/loosejson"
)

// A field that a puzzle does not have is a slip for one that it has, or else it joins the puzzle's meta.

// nearMiss reports whether key is field but for letter case, punctuation and one slip after the first letter. So
// "game" is not taken for "name".
func nearMiss(key, field string) bool {
	a := strings.Map(dropPunctuation, strings.ToLower(key))
	b := strings.Map(dropPunctuation, field)
	if a == "" || a[0] != b[0] {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	switch {
	case len(a) <= 1:
		return true
	case len(a) != len(b):
		return a[1:] == b // A letter was added or left out.
	}
	isReplaced := a[1:] == b[1:]
	isSwapped := a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
	return isReplaced || isSwapped
}

func dropPunctuation(c rune) rune {
	if c == '_' || c == '-' || c == ' ' {
		return -1
	}
	return c
}

// MergeMeta returns meta as it is, or with unknown fields one object sorted by key. A meta that cannot be merged
// without loss stays whole under "meta".
func MergeMeta(meta loosejson.Value, unknown []loosejson.Member) json.RawMessage {
	if len(unknown) == 0 {
		return json.RawMessage(bytes.Clone(meta))
	}
	if len(meta) > maxLabels { // No puzzle may have it, so merging would be wasted.
		return json.RawMessage(bytes.Clone(meta))
	}
	slices.SortStableFunc(unknown, byKey)
	all := slices.Concat(membersOfMeta(meta, unknown), unknown)
	slices.SortStableFunc(all, byKey)
	merged := []byte{'{'}
	for _, m := range all {
		key, _ := json.Marshal(string(m.Key)) // A string always marshals.
		merged = append(merged, key...)
		merged = append(merged, ':')
		merged = append(merged, m.Value...)
		merged = append(merged, ',')
	}
	merged[len(merged)-1] = '}'
	return merged
}

// membersOfMeta returns what meta adds to the unknown fields, which are sorted.
func membersOfMeta(meta loosejson.Value, unknown []loosejson.Member) []loosejson.Member {
	if meta == nil {
		return nil
	}
	nested := []loosejson.Member{{Key: []byte("meta"), Value: meta}}
	if !meta.IsObject() {
		return nested
	}
	members := slices.Collect(meta.Members)
	for _, m := range members {
		if _, clashes := slices.BinarySearchFunc(unknown, m, byKey); clashes {
			return nested
		}
	}
	return members
}

func byKey(a, b loosejson.Member) int { return bytes.Compare(a.Key, b.Key) }
