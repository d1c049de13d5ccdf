package testbed

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"testing"
)

// The ports are below those that the system hands out, so each stays free while its server restarts.
const (
	firstPort  = 10_000
	blockPorts = 100
	blocks     = 220
)

// A process claims a block of ports by listening on its first, so that other test processes keep out of it.
var ports struct {
	sync.Mutex
	claims    []net.Listener // They stay open until the process ends.
	next, end int
}

// FreePort returns a loopback port that nothing listens on, and that no other test gets.
func FreePort(t testing.TB) string {
	t.Helper()
	ports.Lock()
	defer ports.Unlock()
	for range 1000 {
		if ports.next == ports.end {
			claimBlock()
			continue
		}
		port := ports.next
		ports.next++
		if listener, err := listenOn(port); err == nil {
			Must(t, listener.Close())
			return strconv.Itoa(port)
		}
	}
	t.Fatal("found no free port")
	return ""
}

// claimBlock does nothing if the block that it tries is taken.
func claimBlock() {
	first := firstPort + blockPorts*rand.IntN(blocks)
	if claim, err := listenOn(first); err == nil {
		ports.claims = append(ports.claims, claim)
		ports.next = first + 1
		ports.end = first + blockPorts
	}
}

func listenOn(port int) (net.Listener, error) {
	return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
}
