package store

import (
	"strconv"
	"sync"
	"time"
)

// A batch that is gone looks the same whether a user deleted it or a failover lost it. To tell which, Begin can
// note the batch's epoch in a list of origins, in the step that creates the batch. A delete leaves that note, and
// a failover that loses the batch loses the note with it.

// originLifetime is how long after its creation a lost batch can be restored.
// Notes are kept for twice as long, so that the clocks of two masters need not agree.
const originLifetime = 24 * time.Hour

// An Origin is what a submit must know to restore its batch.
type Origin struct {
	Ref
	notedAt string // when the list of origins got it, in milliseconds, or "" if that does not have it
}

// originsKey is a sorted set of epochs, by when their batches were created. Many batches
// share it. In a Cluster there is one for each slot, since it must fail over with the batch.
func (s *Store) originsKey(batch string) string {
	tag := "index"
	if s.conn.IsCluster() {
		tag = strconv.Itoa(int(slotTags()[slotOf(batch)]))
	}
	return "puzzleq:{" + tag + "}:origins"
}

const clusterSlots = 16384

// slotTags has for each slot the least positive number that, as a hash tag, leads to it.
var slotTags = sync.OnceValue(func() []int32 {
	tags := make([]int32, clusterSlots)
	missing := clusterSlots
	for tag := 1; missing > 0; tag++ {
		slot := slotOf(strconv.Itoa(tag))
		if tags[slot] == 0 {
			tags[slot] = int32(tag)
			missing--
		}
	}
	return tags
})

// slotOf returns the slot of a hash tag. A Cluster takes it from the tag's CRC-16/XMODEM.
func slotOf(tag string) int {
	const polynomial = 0x1021
	var crc uint16
	for _, b := range []byte(tag) {
		crc ^= uint16(b) << 8
		for range 8 {
			topBit := crc >> 15
			crc = crc<<1 ^ topBit*polynomial
		}
	}
	return int(crc % clusterSlots)
}
