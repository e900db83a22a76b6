package webmcp

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A Store keeps idempotency records, which are opaque to it, for as long as it
// sees fit. Package redisstore has one that replicas can share.
// Its methods are called concurrently.
type Store interface {
	// Claim stores record and returns nil if key is free, and otherwise returns what
	// is there. It must be atomic across all who share the store.
	Claim(ctx context.Context, key string, record []byte) (existing []byte, err error)
	// Load returns what is under key, or nil.
	Load(ctx context.Context, key string) ([]byte, error)
	// Save replaces what is under key.
	Save(ctx context.Context, key string, record []byte) error
}

const (
	memoryRecords = 50_000
	memoryBytes   = 32 << 20
	memoryTTL     = 24 * time.Hour
)

// A memoryStore drops its oldest records to stay within bounds.
type memoryStore struct {
	mu      sync.Mutex
	records *simplelru.LRU[string, memoryRecord]
	bytes   int
}

type memoryRecord struct {
	data  []byte
	saved time.Time
}

func newMemoryStore() *memoryStore {
	m := &memoryStore{}
	m.records, _ = simplelru.NewLRU(memoryRecords, func(_ string, old memoryRecord) { m.bytes -= len(old.data) }) // fails only on a size below 1
	return m
}

func (m *memoryStore) Claim(_ context.Context, key string, record []byte) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	existing := m.get(key)
	if existing == nil {
		m.put(key, record)
	}
	return existing, nil
}

func (m *memoryStore) Load(_ context.Context, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.get(key), nil
}

func (m *memoryStore) Save(_ context.Context, key string, record []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.put(key, record)
	return nil
}

func (m *memoryStore) get(key string) []byte {
	if record, ok := m.records.Get(key); ok && time.Since(record.saved) < memoryTTL {
		return record.data
	}
	return nil
}

func (m *memoryStore) put(key string, data []byte) {
	m.records.Remove(key)
	m.records.Add(key, memoryRecord{data, time.Now()})
	for m.bytes += len(data); m.bytes > memoryBytes && m.records.Len() > 1; {
		m.records.RemoveOldest()
	}
}
