package idempotency

import (
	"context"
	"sync"
	"time"
)

const (
	retryInterval = 250 * time.Millisecond
	// A record is given up after backlogTTL. A repeat of its write is then told that the outcome is unknown.
	backlogTTL = time.Hour
	// Once the backlog holds backlogBytes, it takes only results, and a large one in brief. Those
	// have room up to resultBytes, for many more writes than can be under way when a store fails.
	backlogBytes = 8 << 20
	resultBytes  = 64 << 20
	// smallRecord is the size of a record with a result that is not worth shortening.
	smallRecord = 4096
)

// A backlog holds records that the store did not take, and saves them when it is back.
// It makes one request at a time, so as not to press a store that is in trouble.
type backlog struct {
	store Store

	mu      sync.Mutex
	waiting []unsaved // a retry is scheduled or under way whenever this is not empty
	bytes   int
}

type unsaved struct {
	key     string
	data    []byte
	expires time.Time
}

func (u unsaved) cost() int { return max(len(u.data), smallReply) }

// add takes a record. If it holds a result, brief is the record to keep where it does not fit.
func (b *backlog) add(key string, data []byte, brief *record) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.bytes < backlogBytes:
	case brief == nil || b.bytes >= resultBytes:
		return
	case len(data) > smallRecord:
		data = brief.encode()
	}
	u := unsaved{key, data, time.Now().Add(backlogTTL)}
	b.waiting = append(b.waiting, u)
	b.bytes += u.cost()
	if len(b.waiting) == 1 {
		time.AfterFunc(0, b.saveFirst)
	}
}

// saveFirst tries the first record, and schedules the next try. A record that fails goes
// to the back, so that one which the store will never take does not hold up the rest.
func (b *backlog) saveFirst() {
	b.mu.Lock()
	first := b.waiting[0]
	b.mu.Unlock()
	err := save(context.Background(), b.store, first.key, first.data)

	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting[0] = unsaved{}
	b.waiting = b.waiting[1:]
	var pause time.Duration
	if err != nil && time.Now().Before(first.expires) {
		b.waiting, pause = append(b.waiting, first), retryInterval
	} else {
		b.bytes -= first.cost()
	}
	if len(b.waiting) > 0 {
		time.AfterFunc(pause, b.saveFirst)
	}
}

func (b *backlog) empty() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.waiting) == 0
}
