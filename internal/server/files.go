package server

import (
	"bytes"
	"cmp"
	"embed"
	"net/http"
	"time"
)

//go:embed dashboard openapi.yaml
var files embed.FS

func dashboard(w http.ResponseWriter, r *http.Request) error {
	return serveFile(w, r, "dashboard/"+cmp.Or(r.PathValue("file"), "index.html"))
}

func openAPI(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "application/yaml")
	return serveFile(w, r, "openapi.yaml")
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) error {
	content, err := files.ReadFile(name)
	if err != nil {
		return noRoute(w, r)
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	return nil
}
