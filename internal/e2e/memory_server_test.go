//go:build linux

package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// openBoard returns a rectangle puzzle with no walls, as a line of JSON.
func openBoard(side int) string {
	row := `"` + strings.Repeat("0", side) + `"`
	rows := strings.Repeat(row+",", side-1) + row
	return fmt.Sprintf(`{"grid":[%s],"height":1,"width":1,"start":[1,1],"finish":[%d,%[2]d]}`+"\n", rows, side)
}

func gzipped(t testing.TB, text string) []byte {
	var zipped bytes.Buffer
	w, err := gzip.NewWriterLevel(&zipped, gzip.BestSpeed)
	testbed.Must(t, err)
	_, err = io.WriteString(w, text)
	testbed.Must(t, err)
	testbed.Must(t, w.Close())
	return zipped.Bytes()
}

// A loadedServer is a server's process, and the clients that load it.
type loadedServer struct {
	*process
	address string
}

func (u *user) loadedServer() loadedServer {
	address := freeAddress(u.t)
	p := u.start("serve", "--listen", address).says(address)
	return loadedServer{process: p, address: address}
}

// atOnce makes many alike requests, which are uploads if there is a body. It returns how many
// succeeded. The only other answers that it accepts are a conflict, and a 429 with Retry-After.
func (s loadedServer) atOnce(count int, path string, body []byte) int {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	var succeeded atomic.Int64
	request := func() error {
		r, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.address+path, bytes.NewReader(body))
		if err != nil {
			return err
		}
		reply, err := http.DefaultClient.Do(r)
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		isBusy := reply.StatusCode == http.StatusTooManyRequests && reply.Header.Get("Retry-After") != ""
		if isBusy || reply.StatusCode == http.StatusConflict {
			return nil
		}
		if reply.StatusCode >= http.StatusMultipleChoices {
			return fmt.Errorf("got %s", reply.Status)
		}
		succeeded.Add(1)
		_, err = io.Copy(io.Discard, reply.Body)
		return err
	}
	var clients sync.WaitGroup
	for range count {
		clients.Go(func() {
			if err := request(); err != nil {
				s.t.Errorf("%s %s: %v", method, path, err)
			}
		})
	}
	clients.Wait()
	return int(succeeded.Load())
}

// serves makes one request, which must succeed.
func (s loadedServer) serves(path string, body []byte) {
	s.t.Helper()
	if s.atOnce(1, path, body) != 1 {
		s.t.Fatalf("%s was not served", path)
	}
}

// stall makes requests whose replies nobody reads.
func (s loadedServer) stall(count int, path string) []net.Conn {
	conns := make([]net.Conn, count)
	for i := range conns {
		conn, err := net.Dial("tcp", s.address)
		testbed.Must(s.t, err)
		s.t.Cleanup(func() { _ = conn.Close() })
		_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", path)
		testbed.Must(s.t, err)
		conns[i] = conn
	}
	return conns
}

func TestAServerBoundsTheMemoryOfLargeUploads(t *testing.T) {
	testbed.Slow(t)
	u, _ := setUp(t)
	server := u.loadedServer()
	if stored := server.atOnce(24, "/v1/batches", gzipped(t, openBoard(4096))); stored < 2 {
		t.Errorf("only %d uploads were stored", stored)
	}
	server.peaksUnder(serverMiB)
}

func TestAServerBoundsTheMemoryOfComparingUploadsWithALargeBatch(t *testing.T) {
	testbed.Slow(t)
	u, _ := setUp(t)
	server := u.loadedServer()
	server.serves("/v1/batches?batch=large", gzipped(t, openBoard(4096)))
	if stored := server.atOnce(24, "/v1/batches?batch=large", []byte(openBoard(10))); stored > 0 {
		t.Errorf("%d uploads of other input were accepted", stored)
	}
	server.peaksUnder(serverMiB * 0.4) // Five times as many uploads are allowed at once.
}

func TestAServerBoundsTheMemoryOfStalledExports(t *testing.T) {
	testbed.Slow(t)
	u, _ := setUp(t)
	server := u.loadedServer()
	server.serves("/v1/batches?batch=large", gzipped(t, openBoard(4096)))
	server.serves("/v1/batches?batch=small", []byte(openBoard(10)))
	stalled := server.stall(24, "/v1/batches/large/results?with_puzzles=true")
	stalled = append(stalled, server.stall(24, "/v1/jobs/large:1?with_puzzles=true")...)

	// Each client hangs up once its reply has begun and a small request has been served, so every one has its turn.
	begun := make(chan net.Conn, len(stalled))
	for _, conn := range stalled {
		go func() {
			_, _ = conn.Read(make([]byte, 1)) // It fails only when the test is over.
			begun <- conn
		}()
	}
	for range stalled {
		conn := <-begun
		server.serves("/v1/jobs/small:1/drawing", nil)
		testbed.Must(t, conn.Close())
	}
	server.peaksUnder(serverMiB)
}
