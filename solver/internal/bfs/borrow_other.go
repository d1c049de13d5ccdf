//go:build !unix

package bfs

// On these systems a long list is on the Go heap too, and the collector returns it.

func borrow[T item](capacity int) []T { return make([]T, 0, capacity) }

func giveBack[T item]([]T) {}
