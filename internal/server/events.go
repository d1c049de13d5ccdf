package server

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// events sends "progress" at each change and at least every second, which also
// finds dead clients. The last event is "end", or else "problem".
func (s connected) events(w http.ResponseWriter, r *http.Request) error {
	if err := readParams(r); err != nil {
		return err
	}
	begun := false
	for batch, err := range s.client.Watch(r.Context(), r.PathValue("id")) {
		if err != nil && begun {
			return sendEvent(w, "problem", problemOf(r, err))
		}
		if err != nil {
			return err
		}
		if !begun {
			begun = true
			setStreamHeaders(w.Header(), "text/event-stream")
		}
		if batch.State.Ended() {
			return sendEvent(w, "end", batch)
		}
		if err := sendEvent(w, "progress", batch); err != nil {
			return err
		}
	}
	return nil
}

func setStreamHeaders(h http.Header, contentType string) {
	h.Set("Content-Type", contentType)
	h.Set("X-Accel-Buffering", "no") // Otherwise nginx would hold the stream back.
}

func sendEvent[D document](w http.ResponseWriter, name string, d D) error {
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data); err != nil {
		return err
	}
	return http.NewResponseController(w).Flush()
}
