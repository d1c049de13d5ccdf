//go:build unix && !linux

package bfs

func askForHugePages[T item]([]T) {}
