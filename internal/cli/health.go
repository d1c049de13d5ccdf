package cli

import (
	"fmt"
	"net/http"
	"time"

	"github.com/spf13/cobra"
)

const healthTimeout = 3 * time.Second

// healthCommand is for health checks in an image that has no shell and no curl.
func (a *app) healthCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "health URL",
		Short:   "Exit 0 if a URL answers 200, and otherwise 1",
		Example: "  puzzleq health http://127.0.0.1:8080/readyz",
		Hidden:  true,
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := checkHealth(args[0]); err != nil {
				a.note(err.Error())
				return exitFlawed // Docker reserves exit code 2.
			}
			return nil
		},
	}
}

func checkHealth(url string) error {
	client := http.Client{Timeout: healthTimeout, Transport: &http.Transport{}} // It uses no proxy.
	reply, err := client.Get(url)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", reply.Request.URL.Redacted(), reply.Status)
	}
	return nil
}
