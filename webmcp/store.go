package webmcp

import "context"

// A Store keeps idempotency records, which are opaque to it, for as long as it
// sees fit. Package redisstore has one that replicas can share.
//
// Its methods are called concurrently. The registry waits three seconds for each at most,
// and allows for a request that failed still taking effect later.
type Store interface {
	// Claim stores record and returns nil if key is free, and otherwise returns what
	// is there. It must be atomic across all who share the store.
	Claim(ctx context.Context, key string, record []byte) (existing []byte, err error)
	// Load returns what is under key, or nil.
	Load(ctx context.Context, key string) ([]byte, error)
	// Save replaces what is under key.
	Save(ctx context.Context, key string, record []byte) error
}

// A Replacer is a [Store] that can also replace a record on a condition. With one, a write
// that was refused because the store did not answer can be retried under the same key.
// Without one, the retry gets [CodeOutcomeUnknown] if the first claim arrived after all.
type Replacer interface {
	Store
	// Replace stores record and returns nil if key is free or holds exactly old, and
	// otherwise returns what is there. It must be atomic across all who share the store.
	Replace(ctx context.Context, key string, old, record []byte) (existing []byte, err error)
}
