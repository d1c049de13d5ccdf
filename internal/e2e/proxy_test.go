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

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A proxy is a bad network in front of a Redis.
type proxy struct {
	port string
	url  string

	refusing  atomic.Bool  // If set, new connections are closed at once.
	loseEvery atomic.Int64 // If set, one script call in this many is carried out, but its reply is lost.
	calls     atomic.Int64
	lost      atomic.Int64
	open      sync.Map // Its keys are the clients' connections.
}

func newProxy(t *testing.T, target string) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testbed.Must(t, err)
	p := &proxy{
		port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
		url:  "redis://" + listener.Addr().String(),
	}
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
	return p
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
		_, _ = io.Copy(toServer, client)
	}()
	_, _ = io.Copy(toClient, server)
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
