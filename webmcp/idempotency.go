package webmcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"
)

const (
	// beatInterval is how often a running write marks its record in a shared store.
	beatInterval = time.Second
	// silenceLimit is how long a repeat waits on a record that no one marks.
	silenceLimit = 3 * beatInterval
	storeTimeout = 5 * time.Second
)

func outcomeUnknown() *Error {
	return Errorf(CodeOutcomeUnknown, "It is not known whether the call took effect. Check with a read-only tool or on the page before trying again.")
}

func (s *callState) isKeyedWrite() bool {
	return s.tool != nil && s.tool.writes() && s.call.IdempotencyKey != ""
}

// executeOnce runs the handler unless the call repeats a write, in this process or
// in any other that shares the store.
func (s *callState) executeOnce(ctx context.Context) Result {
	if !s.isKeyedWrite() {
		if s.lookupOnly {
			return Result{Error: outcomeUnknown()}
		}
		return s.execute(ctx)
	}
	key, store := recordKey(s.call), s.registry.store
	unlock := s.lock(key)
	if unlock == nil {
		return Result{Error: outcomeUnknown()}
	}
	defer unlock()

	mine := record{Call: callDigest(s.call, s.checked.input), Owner: rand.Text()}
	found, err := s.fetch(func(ctx context.Context) ([]byte, error) {
		if s.lookupOnly {
			return store.Load(ctx, key)
		}
		return store.Claim(ctx, key, mine.encode())
	})
	switch {
	case err != nil:
		return Result{Error: &Error{
			Code: CodeUnavailable, ID: s.report(err), RetryAfterSeconds: 5,
			Message: "This request was not run, because the server cannot check whether it repeats an earlier one. Try again shortly.",
		}}
	case found == nil && s.lookupOnly:
		return Result{Error: outcomeUnknown()}
	case found != nil && found.Call != mine.Call:
		return Result{Error: Errorf(CodeIdempotencyKeyReused, "The idempotency key was used for another call. Use a new key for each new call.")}
	case found != nil && found.Owner != mine.Owner: // it is our own if the store's client retried the claim
		return s.replay(key, found)
	}

	stopBeating := s.beat(key, mine)
	result := s.execute(ctx)
	stopBeating()
	s.save(key, record{Call: mine.Call, Result: &result, Status: result.Status()})
	return result
}

// lock makes repeats in this process wait their turn. It also guards a running
// write whose record the store drops. It returns nil if the client leaves first.
func (s *callState) lock(key string) (unlock func()) {
	mine, writing := make(chan struct{}), &s.registry.writing
	for {
		other, busy := writing.LoadOrStore(key, mine)
		if !busy {
			return func() {
				writing.Delete(key)
				close(mine)
			}
		}
		select {
		case <-other.(chan struct{}):
		case <-s.Done():
			return nil
		}
	}
}

// replay returns the record's result, waiting while another process shows that it is at work on it.
func (s *callState) replay(key string, found *record) Result {
	lastSign := time.Now()
	for pause := 2 * time.Millisecond; found.Result == nil; pause = min(2*pause, 100*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-s.Done():
			return Result{Error: outcomeUnknown()}
		}
		next, err := s.load(key)
		if err == nil && next != nil && next.Call == found.Call && (next.Beat != found.Beat || next.Result != nil) {
			found, lastSign = next, time.Now()
		}
		if time.Since(lastSign) > silenceLimit {
			return Result{Error: outcomeUnknown()}
		}
	}
	result := *found.Result
	if result.Replayed = true; result.Error != nil {
		result.Error.Status = found.Status
	}
	return result
}

func (s *callState) beat(key string, pending record) (stop func()) {
	if _, private := s.registry.store.(*memoryStore); private {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(beatInterval); ; {
			select {
			case <-tick:
				pending.Beat++
				s.save(key, pending)
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} } // waits for a save under way, which must not follow the result
}

// isRepeat reports whether the call's key has been claimed.
func (s *callState) isRepeat() bool {
	if !s.isKeyedWrite() {
		return false
	}
	key := recordKey(s.call)
	if _, busy := s.registry.writing.Load(key); busy {
		return true
	}
	found, _ := s.load(key)
	return found != nil
}

// storeContext outlasts the client. Memory answers at once, and is spared the timer.
func (s *callState) storeContext() (context.Context, context.CancelFunc) {
	if _, private := s.registry.store.(*memoryStore); private {
		return s, func() {}
	}
	return context.WithTimeout(context.WithoutCancel(s), storeTimeout)
}

func (s *callState) load(key string) (*record, error) {
	return s.fetch(func(ctx context.Context) ([]byte, error) { return s.registry.store.Load(ctx, key) })
}

func (s *callState) fetch(get func(context.Context) ([]byte, error)) (found *record, err error) {
	ctx, cancel := s.storeContext()
	defer cancel()
	data, err := get(ctx)
	if err == nil && data != nil {
		err = json.Unmarshal(data, &found)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the idempotency store: %w", err)
	}
	return found, nil
}

func (s *callState) save(key string, r record) {
	ctx, cancel := s.storeContext()
	defer cancel()
	if err := s.registry.store.Save(ctx, key, r.encode()); err != nil {
		s.report(fmt.Errorf("writing to the idempotency store: %w", err))
	}
}
