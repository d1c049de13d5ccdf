package bfs

import (
	"syscall"
	"unsafe"
)

// askForHugePages spares a large list most of its page faults. If the kernel declines, it is only slower.
func askForHugePages[T item](list []T) {
	const hugePage = 2 << 20
	if size := cap(list) * int(unsafe.Sizeof(*new(T))); size >= hugePage {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), size), syscall.MADV_HUGEPAGE)
	}
}
