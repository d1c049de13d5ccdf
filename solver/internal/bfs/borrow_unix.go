//go:build unix

package bfs

import (
	"fmt"
	"syscall"
	"unsafe"
)

// borrow returns an empty list outside the Go heap. It panics if the system refuses.
func borrow[T item](capacity int) []T {
	size := capacity * int(unsafe.Sizeof(*new(T)))
	memory, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		panic(fmt.Errorf("the system refused %d MiB for the search: %w", size>>20, err))
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), capacity)[:0]
}

// giveBack takes a list from borrow, at any length.
func giveBack[T item](list []T) {
	size := cap(list) * int(unsafe.Sizeof(*new(T)))
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), size)
	if err := syscall.Munmap(memory); err != nil {
		panic(fmt.Errorf("a list of the search was not borrowed: %w", err))
	}
}
