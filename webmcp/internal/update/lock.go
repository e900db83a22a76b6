package update

import (
	"context"
	"sync"
)

// records has a lock for each record that is being updated, by the address that it is read from. It is one
// for the whole process, since tools of several registries, and handlers, may update the same record.
var records = struct {
	sync.Mutex
	locks map[string]*recordLock
}{locks: map[string]*recordLock{}}

type recordLock struct {
	held  chan struct{}
	users int
}

// heldKey marks a context whose call holds the lock of a record, and so must not wait for it.
type heldKey struct{ address string }

// Lock waits until no other update of a record is under way, or until ctx ends. Between an update's read and
// its write, any other change to the record would be lost.
func Lock(ctx context.Context, address string) (held context.Context, unlock func(), err error) {
	if ctx.Value(heldKey{address}) != nil {
		return ctx, func() {}, nil
	}
	records.Lock()
	lock := records.locks[address]
	if lock == nil {
		lock = &recordLock{held: make(chan struct{}, 1)}
		records.locks[address] = lock
	}
	lock.users++
	records.Unlock()
	leave := func() {
		records.Lock()
		defer records.Unlock()
		if lock.users--; lock.users == 0 {
			delete(records.locks, address)
		}
	}
	select {
	case lock.held <- struct{}{}:
		return context.WithValue(ctx, heldKey{address}, true), func() { <-lock.held; leave() }, nil
	case <-ctx.Done():
		leave()
		return ctx, nil, ctx.Err()
	}
}
