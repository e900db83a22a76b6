package idempotency

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"time"
)

const (
	// silenceLimit is how long a repeat waits on a record that shows no sign of life.
	silenceLimit = 3 * beatInterval
	// saveTimeout is how long a reply waits for its record to be stored.
	saveTimeout = time.Second
)

// shared keeps records in a store that other processes use too.
//
// A write claims its key with a pending record, which names it as the owner. It keeps that
// record changing while it runs, and then saves its result over it.
//
// A request that the store did not answer may still arrive, later than any other. So an
// owner has a second key, for a note that nothing else is written over, and whoever finds
// a pending record reads that too. The note says that a claim was abandoned, or holds a
// result that a late heartbeat might overwrite.
type shared struct {
	store    Store
	replacer replacer // nil if the store is not one
	report   func(context.Context, error)
	backlog  backlog
}

func newShared(store Store, report func(context.Context, error)) *shared {
	s := &shared{store: store, report: report, backlog: backlog{store: store}}
	s.replacer, _ = store.(replacer)
	return s
}

func noteKey(key, owner string) string { return key + ":" + owner }

// nextKey is where the attempt goes that follows one which may be retried. Giving each attempt
// a key of its own lets Claim decide between two retries, in any store.
func nextKey(key string) string { return digestOf([]byte(key + " again")).String() }

// maxAttempts bounds that chain. The last attempt's reply stands.
const maxAttempts = 100

func (s *shared) once(ctx context.Context, id identity, w *Write, run func() Reply) (Reply, error) {
	key, err := s.firstKey(ctx, id)
	if err != nil {
		return Reply{}, err
	}
	mine := &record{fingerprint: id.fingerprint, Owner: rand.Text()}
	found, err := s.claim(ctx, key, mine, nil)
	// The record that is found is our own if the store's client sent the claim twice.
	for attempt := 1; err == nil && found != nil && found.Owner != mine.Owner; attempt++ {
		switch found = s.await(ctx, key, found, id.fingerprint); {
		case found.MayRetry && attempt < maxAttempts:
			key = nextKey(key)
			found, err = s.claim(ctx, key, mine, nil)
		case found.Abandoned && s.replacer != nil:
			found, err = s.claim(ctx, key, mine, found)
		default:
			return found.replyTo(id.fingerprint)
		}
	}
	if err != nil {
		return Reply{}, err
	}

	reply, beatMayFollow := s.runWithHeartbeat(ctx, key, *mine, w.Reporter, run)
	whole, brief := recordOf(id.fingerprint, reply), recordOf(id.fingerprint, reply.shortened())
	if beatMayFollow {
		s.saveSoon(ctx, noteKey(key, mine.Owner), whole, brief)
	}
	s.saveSoon(ctx, key, whole, brief)
	return reply, nil
}

// firstKey returns the key of a write's first attempt, which is an earlier release's if that has stored a record.
func (s *shared) firstKey(ctx context.Context, id identity) (string, error) {
	for _, former := range []digest{id.senderKey, id.cookieKey} {
		if former == (digest{}) {
			continue
		}
		found, err := s.load(ctx, former.String())
		if err != nil {
			return "", fmt.Errorf("reading the idempotency store: %w", err)
		}
		// Under cookieKey, a record that knows of headers is that of a sender with no other credentials.
		if found != nil && (former == id.senderKey || found.Headers == digest{}) {
			return former.String(), nil
		}
	}
	return id.key.String(), nil
}

// lastAttempt returns the record of a write's latest attempt, which may be nil, and its key.
func (s *shared) lastAttempt(ctx context.Context, id identity) (last *record, key string, err error) {
	next, err := s.firstKey(ctx, id)
	for err == nil && (last == nil || last.MayRetry) {
		found, err := s.load(ctx, next)
		if err != nil {
			return nil, "", fmt.Errorf("reading the idempotency store: %w", err)
		}
		if found == nil {
			break
		}
		last, key, next = found, next, nextKey(next)
	}
	return last, key, err
}

func (s *shared) pending(ctx context.Context, id identity) *record {
	found, _, _ := s.lastAttempt(ctx, id) // a store that fails shows no sign of life
	if found == nil || found.Result != nil || !found.matches(id.fingerprint) {
		return nil
	}
	return found
}

// claim stores mine if the key is free or holds the abandoned record, which may be nil.
// Otherwise it returns what the key holds.
func (s *shared) claim(ctx context.Context, key string, mine, abandoned *record) (*record, error) {
	data := mine.encode()
	found, err := ask(context.WithoutCancel(ctx), func(ctx context.Context) ([]byte, error) {
		if abandoned != nil {
			return s.replacer.Replace(ctx, key, abandoned.stored, data)
		}
		return s.store.Claim(ctx, key, data)
	})
	if err != nil {
		note := record{fingerprint: mine.fingerprint, Abandoned: true}
		s.backlog.add(noteKey(key, mine.Owner), note.encode(), nil)
		return nil, fmt.Errorf("claiming a key in the idempotency store: %w", err)
	}
	return found, nil
}

func (s *shared) recall(ctx context.Context, id identity) (Reply, error) {
	found, key, err := s.lastAttempt(ctx, id)
	if err != nil {
		return Reply{}, err
	}
	if found != nil {
		found = s.await(ctx, key, found, id.fingerprint)
	}
	if found == nil || found.Abandoned {
		return Reply{}, ErrNoRecord
	}
	return found.replyTo(id.fingerprint)
}

// await follows a record until it has a result, is abandoned, or turns out to belong to
// another call. It returns the record still pending if its owner falls silent or ctx ends.
func (s *shared) await(ctx context.Context, key string, found *record, want fingerprint) *record {
	lastSign := time.Now()
	for pause := 2 * time.Millisecond; found.Result == nil; pause = min(2*pause, 100*time.Millisecond) {
		// A store that fails here counts as silence.
		switch note, _ := s.load(ctx, noteKey(key, found.Owner)); {
		case note != nil && note.Abandoned:
			found.Abandoned = true
			return found
		case note != nil:
			return note
		case !found.matches(want) || time.Since(lastSign) > silenceLimit:
			return found
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return found
		}
		next, err := s.load(ctx, key)
		if err == nil && next != nil && !bytes.Equal(next.stored, found.stored) {
			found, lastSign = next, time.Now()
		}
	}
	return found
}

func (s *shared) mark(ctx context.Context, id identity) {
	s.saveSoon(ctx, id.key.String(), &record{}, nil)
}

func (s *shared) has(ctx context.Context, key digest) bool {
	found, _ := s.load(ctx, key.String())
	return found != nil
}

func (s *shared) flushed() bool { return s.backlog.empty() }

func (s *shared) completeSince() time.Time { return time.Time{} }

func (s *shared) load(ctx context.Context, key string) (*record, error) {
	return ask(context.WithoutCancel(ctx), func(ctx context.Context) ([]byte, error) { return s.store.Load(ctx, key) })
}

// saveSoon waits a moment for the record to be stored, and after that leaves it to the backlog.
// A result comes with a brief record, for a backlog that has no room for the whole.
func (s *shared) saveSoon(ctx context.Context, key string, r, brief *record) {
	moment, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	data := r.encode()
	if err := save(moment, s.store, key, data); err != nil {
		s.report(ctx, fmt.Errorf("writing to the idempotency store: %w", err))
		s.backlog.add(key, data, brief)
	}
}
