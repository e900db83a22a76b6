// Package idempotency runs a write once for each idempotency key, and gives its reply to
// every repeat.
//
// Repeats within one process wait their turn in the [Ledger]. Behind it, records are kept
// either in bounded memory or in a [Store] that replicas share.
package idempotency

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// The reasons why a write has no reply. Any other error means that the store failed, and
// that the write was not run.
var (
	ErrNoRecord  = errors.New("no write has used the key")
	ErrKeyReused = errors.New("the key belongs to another write")
	ErrUnknown   = errors.New("a write may have begun, and its outcome is not known")
	// ErrOtherSender is for the same call under the same key, with headers that may be another caller's.
	ErrOtherSender = errors.New("the key may belong to another caller")
)

// A Reply is how a write ended.
type Reply struct {
	// Result is JSON, which the ledger does not look into.
	Result []byte
	// Brief takes the place of a Result that there is no room to keep.
	Brief  []byte
	Status int
	// MayRetry reports that nothing was done, and that the same call may yet succeed. It is
	// then run again, and only a request for its outcome gets this reply.
	MayRetry bool
	// ForBrowser is what the browser is to keep, such as cookies. A repeat gets it only if
	// it comes from a browser that missed the first reply.
	ForBrowser []byte
	// Undelivered reports that the first reply cannot have ForBrowser, so that its page will ask for it.
	Undelivered bool
	// Replayed reports that the reply came from a record.
	Replayed bool
}

func (r Reply) shortened() Reply {
	return Reply{Result: r.Brief, Status: r.Status, MayRetry: r.MayRetry}
}

// A Ledger remembers writes. It is safe for concurrent use.
type Ledger struct {
	records records

	mu    sync.Mutex
	turns map[digest]*turn // by record key
	// keyless has the running writes that have no key; see OnceWhileRunning.
	keyless []*keylessWrite
}

// records is where a ledger keeps what it knows. The ledger never has two calls of once
// or recall under way for one key.
type records interface {
	once(ctx context.Context, id identity, w *Write, run func() Reply) (Reply, error)
	recall(ctx context.Context, id identity) (Reply, error)
	// pending returns the record of a write that another process is running, or nil.
	pending(ctx context.Context, id identity) *record
	// mark stores an empty record, for has to find.
	mark(ctx context.Context, id identity)
	has(ctx context.Context, key digest) bool
	// flushed reports that nothing is waiting to be stored.
	flushed() bool
	completeSince() time.Time
}

// InMemory returns a ledger for one process.
func InMemory() *Ledger {
	return &Ledger{records: newMemory(), turns: map[digest]*turn{}}
}

// Shared returns a ledger that keeps its records in store. It calls report with each
// failure of the store that no caller is told of.
func Shared(store Store, report func(context.Context, error)) *Ledger {
	return &Ledger{records: newShared(store, report), turns: map[digest]*turn{}}
}

// Once calls run, unless the write is a repeat. A repeat gets the first reply, and waits
// for it if need be. The end of ctx stops only such waiting.
func (l *Ledger) Once(ctx context.Context, w *Write, run func() Reply) (Reply, error) {
	id := w.identify()
	mine, err := l.takeTurn(ctx, id)
	if err != nil {
		return Reply{}, err
	}
	defer l.endTurn(id.key, mine)
	reply, err := l.records.once(ctx, id, w, func() Reply {
		mine.reporter = w.Reporter
		mine.running.Store(true)
		reply := run()
		reply.ForBrowser = w.seal(reply)
		return reply
	})
	reply.ForBrowser = w.unseal(reply.ForBrowser)
	return reply, err
}

// Recall returns the reply of an earlier write, as Once would, and runs nothing.
func (l *Ledger) Recall(ctx context.Context, w *Write) (Reply, error) {
	id := w.identify()
	mine, err := l.takeTurn(ctx, id)
	if err != nil {
		return Reply{}, err
	}
	defer l.endTurn(id.key, mine)
	reply, err := l.records.recall(ctx, id)
	reply.ForBrowser = w.unseal(reply.ForBrowser)
	return reply, err
}

// Seen reports whether the caller has used the write's key. It needs no input.
func (l *Ledger) Seen(ctx context.Context, w *Write) bool {
	id := w.bind(w.mountURL())
	l.mu.Lock()
	_, busy := l.turns[id.key]
	l.mu.Unlock()
	return busy || l.records.has(ctx, id.key) || id.senderKey != digest{} && l.records.has(ctx, id.senderKey)
}

// AsFirstMade returns the write as its caller would have made it before they signed in, or before
// they had a session, if the key was used then. Otherwise it returns w.
func (l *Ledger) AsFirstMade(ctx context.Context, w *Write) *Write {
	if w.Session == "" || w.Key == "" {
		return w
	}
	earlier := *w
	if earlier.User = ""; w.User != "" && l.Seen(ctx, &earlier) {
		return &earlier
	}
	if earlier.Session = ""; isSecretKey(w.Key) && l.Seen(ctx, &earlier) {
		return &earlier
	}
	return w
}

// AddAlias notes that a write which arrived as w is recorded under another caller's name.
func (l *Ledger) AddAlias(ctx context.Context, w *Write) {
	l.records.mark(ctx, identity{key: w.aliasKey(), holders: w.holders()})
}

// HasAlias reports whether AddAlias was given a write with w's key and caller.
func (l *Ledger) HasAlias(ctx context.Context, w *Write) bool {
	return l.records.has(ctx, w.aliasKey())
}

// Flushed reports that no record is waiting for the store to come back.
func (l *Ledger) Flushed() bool { return l.records.flushed() }

// CompleteSince returns the time before which a write may have run and left no record. It is
// zero for a store, which outlives the process.
func (l *Ledger) CompleteSince() time.Time { return l.records.completeSince() }

// A turn is one request's hold on a key within this process. It also guards a running
// write whose record the store loses.
type turn struct {
	fingerprint fingerprint
	running     atomic.Bool
	reporter    Reporter      // set before running is
	ended       chan struct{} // made by the first to wait, under Ledger.mu
}

func (l *Ledger) takeTurn(ctx context.Context, id identity) (*turn, error) {
	mine := &turn{fingerprint: id.fingerprint}
	for {
		l.mu.Lock()
		other := l.turns[id.key]
		if other == nil {
			l.turns[id.key] = mine
			l.mu.Unlock()
			return mine, nil
		}
		if other.ended == nil {
			other.ended = make(chan struct{})
		}
		l.mu.Unlock()

		// The running write may itself have made this request, and would never end if it waited.
		if err := other.fingerprint.mismatch(id.fingerprint); err != nil && other.running.Load() {
			return nil, err
		}
		select {
		case <-other.ended:
		case <-ctx.Done():
			return nil, ErrUnknown
		}
	}
}

func (l *Ledger) endTurn(key digest, mine *turn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.turns, key)
	if mine.ended != nil {
		close(mine.ended)
	}
}
