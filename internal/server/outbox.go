package server

import (
	"io"
	"time"
)

// These are in docs/http.md too.
const (
	maxOutboxBytes    = 128 << 10
	maxStalledExports = 512
	stallTime         = 250 * time.Millisecond // A client that has not taken an outbox by then has stalled.
)

// An outbox holds the next bytes for the client of an export. If the client stalls, they are sent
// in the background, so that the export can drop its other data and leave its place meanwhile.
// Call await before any other use of the reply, and before the request ends.
type outbox struct {
	client         io.Writer
	stalledExports chan struct{} // holds a value for each outbox of the server that is stalled

	data        []byte
	stalledSend chan error // gets the outcome of the send in the background; nil if there is none
}

// Write keeps what fits. Anything larger goes to the client at once, however long that takes.
func (o *outbox) Write(p []byte) (int, error) {
	if err := o.await(); err != nil {
		return 0, err
	}
	if len(o.data)+len(p) <= maxOutboxBytes {
		o.data = append(o.data, p...)
		return len(p), nil
	}
	if err := o.send(); err != nil {
		return 0, err
	}
	return o.client.Write(p)
}

// send returns once the client has been sent all that there is.
func (o *outbox) send() error {
	if err := o.await(); err != nil {
		return err
	}
	data := o.data
	o.data = nil
	if len(data) == 0 {
		return nil
	}
	_, err := o.client.Write(data)
	return err
}

// sendUntilStalled is like send, but returns early if the client stalls and the server has room for that.
func (o *outbox) sendUntilStalled() error {
	if len(o.data) == 0 {
		return nil
	}
	sent := make(chan error, 1)
	data := o.data
	o.data = nil
	go func() {
		_, err := o.client.Write(data)
		sent <- err
	}()
	select {
	case err := <-sent:
		o.data = data[:0]
		return err
	case <-time.After(stallTime):
	}
	select {
	case err := <-sent:
		return err
	case o.stalledExports <- struct{}{}:
		o.stalledSend = sent
		return nil
	}
}

func (o *outbox) isStalled() bool { return o.stalledSend != nil }

// await returns once a stalled send has ended, if there is one.
func (o *outbox) await() error {
	if !o.isStalled() {
		return nil
	}
	err := <-o.stalledSend
	o.stalledSend = nil
	<-o.stalledExports
	return err
}
