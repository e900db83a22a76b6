package idempotency

import (
	"context"
	"sync"
	"time"
)

const (
	memoryKeys = 50_000
	memoryTTL  = 24 * time.Hour
	// A reply of up to smallReply bytes lasts as long as its key. Larger ones share memoryBytes.
	smallReply  = 512
	memoryBytes = 32 << 20
)

// memory keeps records for one process. It has no use for a claim, because the ledger's
// turn keeps repeats waiting, and so it stores each record once, when its write ends.
//
// Keys and large replies have separate pools, so that no reply, however large, costs anyone
// a key. An entry that loses its large reply keeps the brief one.
type memory struct {
	mu            sync.Mutex
	entries       map[digest]*entry
	keys, replies *pool
}

type entry struct {
	identity
	reply Reply
	saved time.Time

	forKey   ticket
	forReply *ticket // nil unless the entry holds a large reply
}

func newMemory() *memory {
	m := &memory{entries: map[digest]*entry{}, keys: newPool(memoryKeys), replies: newPool(memoryBytes)}
	m.keys.all.completeSince = time.Now()
	return m
}

func (m *memory) once(_ context.Context, id identity, w *Write, run func() Reply) (Reply, error) {
	switch found := m.get(id.key); {
	case found != nil && !found.MayRetry:
		return found.replyTo(id.fingerprint)
	case found == nil && !w.Made.IsZero() && m.mayHaveForgotten(w.Made, id.holders):
		return Reply{}, ErrUnknown
	}
	e := &entry{identity: id}
	defer m.put(e) // with no result, if run ends its goroutine
	e.reply = run()
	return e.reply, nil
}

func (m *memory) recall(_ context.Context, id identity) (Reply, error) {
	if found := m.get(id.key); found != nil {
		return found.replyTo(id.fingerprint)
	}
	return Reply{}, ErrNoRecord
}

func (m *memory) pending(context.Context, identity) *record { return nil }

func (m *memory) mark(_ context.Context, id identity) { m.put(&entry{identity: id}) }

func (m *memory) has(_ context.Context, key digest) bool { return m.get(key) != nil }

func (m *memory) flushed() bool { return true }

func (m *memory) completeSince() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.keys.all.completeSince
}

// mayHaveForgotten reports whether a call is older than this process, or than a key that had to go.
func (m *memory) mayHaveForgotten(made time.Time, holders holders) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, holder := range holders {
		if q := m.keys.groups[i].queues[holder]; q != nil && made.UnixMilli() < q.completeSince.UnixMilli() {
			return true
		}
	}
	return made.UnixMilli() < m.keys.all.completeSince.UnixMilli()
}

func (m *memory) get(key digest) *record {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.entries[key]
	if e == nil || time.Since(e.saved) >= memoryTTL {
		return nil
	}
	return recordOf(e.fingerprint, e.reply)
}

func (m *memory) put(e *entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e.saved = time.Now()
	if old := m.entries[e.key]; old != nil {
		m.remove(old)
	}
	m.entries[e.key], e.forKey = e, ticket{entry: e, cost: 1}
	m.keys.add(&e.forKey)
	if size := len(e.reply.Result) + len(e.reply.ForBrowser); size > smallReply {
		e.forReply = &ticket{entry: e, cost: size}
		m.replies.add(e.forReply)
	}

	for e.saved.Sub(m.keys.all.oldest.entry.saved) >= memoryTTL {
		m.forgetOldest(&m.keys.all)
	}
	if q := m.keys.overfull(); q != nil {
		m.forgetOldest(q)
	}
	for q := m.replies.overfull(); q != nil; q = m.replies.overfull() {
		m.shorten(q.oldest.entry)
	}
}

func (m *memory) forgetOldest(q *queue) {
	q.completeSince = q.oldest.entry.saved
	m.remove(q.oldest.entry)
}

func (m *memory) remove(e *entry) {
	delete(m.entries, e.key)
	m.keys.remove(&e.forKey)
	if e.forReply != nil {
		m.replies.remove(e.forReply)
	}
}

func (m *memory) shorten(e *entry) {
	m.replies.remove(e.forReply)
	e.reply, e.forReply = e.reply.shortened(), nil
}
