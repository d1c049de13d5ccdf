package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// stopTime is how long a command other than a service has to stop. It may be stuck reading a terminal.
	stopTime = 500 * time.Millisecond
	// repeatTime is how long a second signal still counts as the first. timeout(1)
	// signals a process and then its group.
	repeatTime = 10 * time.Millisecond
)

// untilSignal returns a context that the first signal ends, with its exitCode as
// the cause. The process exits at a second signal, or else after stopTime unless
// it is a service.
func untilSignal(isService func() bool) context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		first := <-signals
		number, _ := first.(syscall.Signal)
		code := exitSignal + exitCode(number)
		cancel(code)
		var timeout <-chan time.Time
		if !isService() {
			timeout = time.After(stopTime)
		}
		awaitSecondSignal(signals, timeout)
		os.Exit(int(code))
	}()
	return ctx
}

func awaitSecondSignal(signals <-chan os.Signal, timeout <-chan time.Time) {
	began := time.Now()
	for {
		select {
		case <-signals:
			if time.Since(began) >= repeatTime {
				return
			}
		case <-timeout:
			return
		}
	}
}
