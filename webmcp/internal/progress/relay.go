// Package progress carries a handler's reports to the entry point that its call came through.
package progress

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// A Report says how far a call has got.
type Report struct {
	Done    int    `json:"done"`
	Total   int    `json:"total"`
	Message string `json:"message"`
}

const (
	// A relay sends up to batchSize reports in each interval, and drops the oldest beyond that.
	batchSize = 16
	interval  = 50 * time.Millisecond
)

// A Relay passes reports on from a goroutine of its own, so that a slow client never holds a
// handler up. It starts nothing until there is a report.
type Relay struct {
	// Send is called for one batch at a time. The first comes with the cookies that had been set
	// by the first report, since a reply's headers cannot wait for the rest.
	Send func(reports []Report, cookies []*http.Cookie)

	mu      sync.Mutex
	queue   []Report
	cookies []*http.Cookie
	closed  bool
	closing chan struct{} // nil until the first report
	sending bool
	sender  sync.WaitGroup
	// cookiesSent is how many cookies came with the first report.
	cookiesSent int
}

type relayKey struct{}

// With returns a context whose calls report to the relay.
func With(ctx context.Context, relay *Relay) context.Context {
	return context.WithValue(ctx, relayKey{}, relay)
}

// From returns the relay that ctx has, or nil.
func From(ctx context.Context) *Relay {
	relay, _ := ctx.Value(relayKey{}).(*Relay)
	return relay
}

// Add queues a report, with the cookies that the call has set so far. After Close it does nothing.
func (r *Relay) Add(report Report, cookies []*http.Cookie) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	if r.closing == nil {
		r.closing, r.cookies, r.cookiesSent = make(chan struct{}), cookies, len(cookies)
	}
	r.queue = append(r.queue[max(len(r.queue)-batchSize+1, 0):], report)
	if !r.sending {
		r.sending = true
		r.sender.Go(r.drain)
	}
}

func (r *Relay) drain() {
	for {
		r.mu.Lock()
		reports, cookies := r.queue, r.cookies
		r.queue, r.cookies, r.sending = nil, nil, len(reports) > 0
		r.mu.Unlock()
		if len(reports) == 0 {
			return
		}
		r.Send(reports, cookies)
		select {
		case <-time.After(interval):
		case <-r.closing:
		}
	}
}

// Misses reports whether a call that ended with so many cookies set some after its first report.
func (r *Relay) Misses(cookies int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closing != nil && cookies > r.cookiesSent
}

// Close returns once the queued reports have been sent, and reports whether there ever were any.
// It must be called only once.
func (r *Relay) Close() (used bool) {
	r.mu.Lock()
	r.closed, used = true, r.closing != nil
	r.mu.Unlock()
	if used {
		close(r.closing)
		r.sender.Wait()
	}
	return used
}
