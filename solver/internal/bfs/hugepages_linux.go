package bfs

import "syscall"

// askForHugePages spares a search most of its page faults. If the kernel declines, it is only slower.
func askForHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
