//go:build !linux

package bfs

func askForHugePages[T item]([]T) {}
