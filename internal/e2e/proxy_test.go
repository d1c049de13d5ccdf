//go:build unix

package e2e

import (
	"bytes"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A proxy is a bad network in front of a Redis.
type proxy struct {
	url       string
	closed    atomic.Bool  // it refuses connections
	loseEvery atomic.Int64 // if set, one request in this many is carried out, but its reply is lost
	requests  atomic.Int64
	lost      atomic.Int64
	open      sync.Map // of net.Conn
}

func newProxy(t *testing.T, target string) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testbed.Must(t, err)
	p := &proxy{url: "redis://" + listener.Addr().String()}
	t.Cleanup(func() {
		_ = listener.Close()
		p.drop()
	})
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.carry(client, target)
		}
	}()
	return p
}

func (p *proxy) carry(client net.Conn, target string) {
	defer client.Close()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	defer server.Close()
	p.open.Store(client, nil)
	defer p.open.Delete(client)
	if p.closed.Load() {
		return
	}
	var doomed atomic.Bool
	go func() {
		defer server.Close()
		_, _ = io.Copy(writerFunc(func(request []byte) (int, error) {
			if every := p.loseEvery.Load(); every > 0 && bytes.Contains(request, []byte("eval")) && p.requests.Add(1)%every == 0 {
				doomed.Store(true)
			}
			return server.Write(request)
		}), client)
	}()
	_, _ = io.Copy(writerFunc(func(reply []byte) (int, error) {
		if doomed.Load() {
			p.lost.Add(1)
			return 0, io.EOF
		}
		return client.Write(reply)
	}), server)
}

// drop breaks every open connection.
func (p *proxy) drop() {
	for conn := range p.open.Range {
		_ = conn.(net.Conn).Close()
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
