//go:build unix && !linux

package bfs

func askForHugePages([]byte) {}
