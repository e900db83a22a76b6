package idempotency

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	memoryBytes = 32 << 20
	memoryTTL   = 24 * time.Hour
	// leastCost is what a small record counts for, which bounds their number at about 50,000.
	leastCost = memoryBytes / 50_000
	// fairShare is how much a caller or a network can hold before it is the first to lose records.
	fairShare = memoryBytes / 16
)

// memory keeps records for one process. It has no use for a claim, because the ledger's
// turn keeps repeats waiting, and so it stores each record once, when its write ends.
//
// When it is full, whoever holds more than a fair share loses their oldest record, so that
// one caller cannot flush the others. If no one does, the oldest record of all goes.
type memory struct {
	mu      sync.Mutex
	entries map[digest]*entry
	all     queue
	groups  [len(holders{})]struct {
		queues map[uint64]*queue // by holder
		greedy []*queue          // those that hold more than fairShare
	}
}

type entry struct {
	identity
	result []byte
	status int
	saved  time.Time
	// links has the entry's place in the queue of each holder, and then in memory.all.
	links [len(holders{}) + 1]struct{ older, newer *entry }
}

func (e *entry) cost() int { return max(len(e.result), leastCost) }

func newMemory() *memory {
	m := &memory{entries: map[digest]*entry{}, all: queue{link: len(holders{})}}
	for i := range m.groups {
		m.groups[i].queues = map[uint64]*queue{}
	}
	return m
}

func (m *memory) once(_ context.Context, id identity, _ Reporter, run func() Reply) (Reply, error) {
	if found := m.get(id.key); found != nil {
		return found.replyTo(id.fingerprint)
	}
	e := &entry{identity: id}
	defer m.put(e) // with no result, if run ends its goroutine
	reply := run()
	e.result, e.status = reply.Result, reply.Status
	return reply, nil
}

func (m *memory) recall(_ context.Context, id identity) (Reply, error) {
	if found := m.get(id.key); found != nil {
		return found.replyTo(id.fingerprint)
	}
	return Reply{}, ErrNoRecord
}

func (m *memory) mark(_ context.Context, id identity) { m.put(&entry{identity: id}) }

func (m *memory) has(_ context.Context, key digest) bool { return m.get(key) != nil }

func (m *memory) settled() bool { return true }

func (m *memory) get(key digest) *record {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.entries[key]
	if e == nil || time.Since(e.saved) >= memoryTTL {
		return nil
	}
	return &record{fingerprint: e.fingerprint, Result: e.result, Status: e.status}
}

func (m *memory) put(e *entry) {
	e.saved = time.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	if old := m.entries[e.key]; old != nil {
		m.remove(old)
	}
	for m.all.oldest != nil && e.saved.Sub(m.all.oldest.saved) >= memoryTTL {
		m.remove(m.all.oldest)
	}
	for m.all.oldest != nil && m.all.cost+e.cost() > memoryBytes {
		m.remove(m.nextToGo())
	}
	m.add(e)
}

func (m *memory) nextToGo() *entry {
	for i := range m.groups {
		if greedy := m.groups[i].greedy; len(greedy) > 0 {
			return slices.MaxFunc(greedy, func(a, b *queue) int { return a.cost - b.cost }).oldest
		}
	}
	return m.all.oldest
}

func (m *memory) add(e *entry) {
	m.entries[e.key] = e
	m.all.push(e)
	for i, holder := range e.holders {
		group := &m.groups[i]
		q := group.queues[holder]
		if q == nil {
			q = &queue{link: i}
			group.queues[holder] = q
		}
		q.push(e)
		if q.cost > fairShare && !slices.Contains(group.greedy, q) {
			group.greedy = append(group.greedy, q)
		}
	}
}

func (m *memory) remove(e *entry) {
	delete(m.entries, e.key)
	m.all.remove(e)
	for i, holder := range e.holders {
		group := &m.groups[i]
		q := group.queues[holder]
		q.remove(e)
		if q.cost <= fairShare {
			group.greedy = slices.DeleteFunc(group.greedy, func(other *queue) bool { return other == q })
		}
		if q.oldest == nil {
			delete(group.queues, holder)
		}
	}
}

// A queue lists entries by age. The links are in the entries, so that one entry can be in
// several queues with no further allocation.
type queue struct {
	oldest, newest *entry
	cost           int
	link           int // which of an entry's links this queue uses
}

func (q *queue) push(e *entry) {
	e.links[q.link].older = q.newest
	if q.newest == nil {
		q.oldest = e
	} else {
		q.newest.links[q.link].newer = e
	}
	q.newest = e
	q.cost += e.cost()
}

func (q *queue) remove(e *entry) {
	older, newer := e.links[q.link].older, e.links[q.link].newer
	if older == nil {
		q.oldest = newer
	} else {
		older.links[q.link].newer = newer
	}
	if newer == nil {
		q.newest = older
	} else {
		newer.links[q.link].older = older
	}
	q.cost -= e.cost()
}
