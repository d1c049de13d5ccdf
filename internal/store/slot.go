package store

import (
	"strconv"
	"sync"
)

const clusterSlots = 16384

// sharedTagFor returns a hash tag that leads to the same slot as another. All tags of a slot get the same one.
func sharedTagFor(tag string) string { return numberedTag(int(slotTags()[slotOf(tag)])) }

// numberedTag returns a hash tag that cannot be the name of a batch.
func numberedTag(number int) string { return "#" + strconv.Itoa(number) }

// slotTags has for each slot the least positive number whose numberedTag leads to it.
var slotTags = sync.OnceValue(func() []int32 {
	tags := make([]int32, clusterSlots)
	missing := clusterSlots
	for number := 1; missing > 0; number++ {
		slot := slotOf(numberedTag(number))
		if tags[slot] == 0 {
			tags[slot] = int32(number)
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
