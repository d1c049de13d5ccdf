package cli

import "time"

const (
	meterWindow     = 5 * time.Second        // A rate is measured over one to two of these.
	minMeasuredTime = 500 * time.Millisecond // A shorter time gives no rate.
)

// A sample is how much work was done at some time.
type sample struct {
	at   time.Time
	done int
}

// A meter measures the recent rate of some work. Its zero value is ready.
type meter struct {
	base sample // the rate is measured from it
	mark sample // the next base
	last sample
}

// measure returns the work a second up to a new sample, or 0 if it cannot tell yet.
func (m *meter) measure(now sample) float64 {
	wentBack := now.done < m.last.done // as after a retry or a failover
	switch {
	case m.last.at.IsZero() || wentBack:
		m.base = now
		m.mark = now
	case now.done > m.last.done && now.at.Sub(m.mark.at) >= meterWindow:
		// The window moves only when work is done, so that jobs which outlast it still have a rate.
		m.base = m.mark
		m.mark = now
	}
	m.last = now
	elapsed := now.at.Sub(m.base.at)
	if elapsed < minMeasuredTime {
		return 0
	}
	return float64(now.done-m.base.done) / elapsed.Seconds()
}
