//go:build unix

package e2e

import (
	"bytes"
	"io"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A proxy is a bad network in front of a Redis.
type proxy struct {
	port string
	url  string

	refusing  atomic.Bool  // If set, new connections are closed at once.
	loseEvery atomic.Int64 // If set, one script call in this many is carried out, but its reply is lost.
	delay     atomic.Int64 // If set, the time.Duration that is added to each round trip. It limits no throughput.
	bandwidth atomic.Int64 // If set, the bytes a second that pass each way, over all connections together.
	stalled   atomic.Bool  // If set, all that is sent vanishes, and the connections stay open.

	toServer, toClient wire
	calls              atomic.Int64
	lost               atomic.Int64
	open               sync.Map // Its keys are the clients' connections.
}

func newProxy(t testing.TB, target string) *proxy {
	p := &proxy{}
	address := p.listen(t, "tcp", "127.0.0.1:0", target)
	p.port = strconv.Itoa(address.(*net.TCPAddr).Port)
	p.url = "redis://" + address.String()
	return p
}

// listen forwards the connections at an address to the target, until the test ends.
func (p *proxy) listen(t testing.TB, network, address, target string) net.Addr {
	listener, err := net.Listen(network, address)
	testbed.Must(t, err)
	t.Cleanup(func() {
		_ = listener.Close()
		p.drop()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.forward(client, target)
		}
	}()
	return listener.Addr()
}

// forward copies between a client and the target, until either closes or a reply is to be lost.
func (p *proxy) forward(client net.Conn, target string) {
	defer client.Close()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	defer server.Close()
	// The connection is listed before the check, so that cut cannot miss it.
	p.open.Store(client, nil)
	defer p.open.Delete(client)
	if p.refusing.Load() {
		return
	}

	var loseReply atomic.Bool
	toServer := writerFunc(func(request []byte) (int, error) {
		if p.losesReplyTo(request) {
			loseReply.Store(true)
		}
		return server.Write(request)
	})
	toClient := writerFunc(func(reply []byte) (int, error) {
		if loseReply.Load() {
			p.lost.Add(1)
			return 0, io.EOF
		}
		return client.Write(reply)
	})
	go func() {
		defer server.Close()
		p.carry(toServer, client, &p.toServer)
	}()
	p.carry(toClient, server, &p.toClient)
}

// A packet is some bytes on their way through the proxy.
type packet struct {
	data []byte
	due  time.Time
}

// carry copies one direction of a connection, with the proxy's delay and bandwidth.
func (p *proxy) carry(to io.Writer, from net.Conn, shared *wire) {
	const packetsInFlight = 4096
	packets := make(chan packet, packetsInFlight)
	go func() {
		defer close(packets)
		p.receive(packets, from, shared)
	}()
	for packet := range packets {
		time.Sleep(time.Until(packet.due))
		if _, err := to.Write(packet.data); err != nil {
			break
		}
	}
	_ = from.Close()
	for range packets { // This lets receive end.
	}
}

// receive reads no faster than the bandwidth, so that the rest waits in the sender's buffers.
func (p *proxy) receive(packets chan<- packet, from net.Conn, shared *wire) {
	const narrowPacketSize = 4 << 10 // Small packets let connections take turns.
	buffer := make([]byte, 64<<10)
	for {
		size := len(buffer)
		if p.bandwidth.Load() > 0 {
			size = narrowPacketSize
		}
		n, err := from.Read(buffer[:size])
		if err != nil {
			return
		}
		if p.stalled.Load() {
			continue
		}
		shared.pass(n, p.bandwidth.Load())
		oneWay := time.Duration(p.delay.Load()) / 2
		packets <- packet{data: bytes.Clone(buffer[:n]), due: time.Now().Add(oneWay)}
	}
}

// A wire is one direction of the link, which carries one packet at a time.
type wire struct{ busy sync.Mutex }

// pass returns once the bytes have had their turn. A bandwidth of 0 is no limit.
func (w *wire) pass(size int, bandwidth int64) {
	if bandwidth == 0 {
		return
	}
	w.busy.Lock()
	defer w.busy.Unlock()
	time.Sleep(time.Duration(size) * time.Second / time.Duration(bandwidth))
}

// losesReplyTo counts the script calls, and picks those whose replies are lost.
func (p *proxy) losesReplyTo(request []byte) bool {
	every := p.loseEvery.Load()
	if every == 0 || !bytes.Contains(request, []byte("eval")) {
		return false
	}
	calls := p.calls.Add(1)
	return calls%every == 0
}

// drop breaks every open connection.
func (p *proxy) drop() {
	for conn := range p.open.Range {
		_ = conn.(net.Conn).Close()
	}
}

// cut breaks every open connection, and refuses new ones until restore is called.
func (p *proxy) cut() {
	p.refusing.Store(true)
	p.drop()
}

func (p *proxy) restore() {
	p.refusing.Store(false)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
