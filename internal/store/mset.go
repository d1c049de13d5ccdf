package store

import (
	"strconv"

	"github.com/puzzleq/puzzleq/tasks"
)

// An msetCommand is the MSET that writes a chunk's result keys. It is most of
// what a worker sends, and so it is built in memory that is reused.
type msetCommand struct {
	text    []byte      // every key and value, one after another
	entries []msetEntry // these point into text
	args    []any       // the command as go-redis takes it; these point into entries
}

type msetEntry struct{ key, value rawBytes }

// A pointer to rawBytes can be a command's argument without the allocation that a slice would need.
type rawBytes []byte

func (b *rawBytes) MarshalBinary() ([]byte, error) { return *b, nil }

func (c *msetCommand) build(results []*tasks.Result) {
	prefix := resultPrefix(results[0].ID.Batch)
	c.text = c.text[:0]
	c.entries = c.entries[:0]
	for _, result := range results {
		keyStart := len(c.text)
		c.text = append(c.text, prefix...)
		c.text = strconv.AppendInt(c.text, int64(result.ID.Number), 10)
		valueStart := len(c.text)
		c.text = result.AppendJSON(c.text, false)
		c.entries = append(c.entries, msetEntry{key: c.text[keyStart:valueStart], value: c.text[valueStart:]})
	}
	c.args = append(c.args[:0], "mset")
	for i := range c.entries {
		c.args = append(c.args, &c.entries[i].key, &c.entries[i].value)
	}
}
