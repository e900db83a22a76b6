package idempotency

import (
	"cmp"
	"context"
	"strconv"
	"time"
)

// A Reporter knows how far a running write has got.
type Reporter interface {
	// LatestProgress returns JSON on one line, or nil.
	LatestProgress() []byte
}

// Running describes a write that has begun and has no result.
type Running struct {
	// Sign changes at least once in each beatInterval for as long as the write's process lives.
	Sign     string
	Progress []byte
}

// Running looks for the write in this process, and then in the store. It does not wait for it,
// and returns nil if there is none.
func (l *Ledger) Running(ctx context.Context, w *Write) *Running {
	id := w.identify()
	l.mu.Lock()
	other := l.turns[id.key]
	l.mu.Unlock()
	if other != nil && other.running.Load() && other.fingerprint.matches(id.fingerprint) {
		return &Running{strconv.FormatInt(time.Now().UnixNano(), 10), progressOf(other.reporter)}
	}
	found := l.records.pending(ctx, id)
	if found == nil {
		return nil
	}
	return &Running{strconv.Itoa(found.Beat), found.Progress}
}

func progressOf(reporter Reporter) []byte {
	if reporter == nil {
		return nil
	}
	return reporter.LatestProgress()
}

// RequestCancel notes that the write's caller wants it stopped, whether or not it has begun.
func (l *Ledger) RequestCancel(ctx context.Context, w *Write) {
	l.records.mark(ctx, identity{key: w.cancelKey(), holders: w.holders()})
}

// CancelRequested reports whether RequestCancel was given a write with w's key, tool and caller.
func (l *Ledger) CancelRequested(ctx context.Context, w *Write) bool {
	return l.records.has(ctx, w.cancelKey())
}

func (w *Write) cancelKey() digest {
	id := w.bind(w.mountURL())
	key := cmp.Or(id.Sender, id.key) // A UUID names its write, but does not prove its caller.
	return digestOf(append(key[:], "cancel "+w.Tool...))
}
