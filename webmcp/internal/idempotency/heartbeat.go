package idempotency

import (
	"context"
	"fmt"
	"time"
)

// beatInterval is how often a running write changes its pending record.
const beatInterval = time.Second

// runWithHeartbeat calls run, and shows other processes meanwhile that it is alive. It
// reports whether a heartbeat is unaccounted for, and might yet overwrite the result.
func (s *shared) runWithHeartbeat(ctx context.Context, key string, pending record, reporter Reporter, run func() Reply) (reply Reply, beatMayFollow bool) {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	if s.replacer != nil {
		go s.beatByReplacing(running, key, pending, reporter)
		return run(), false
	}
	unanswered := make(chan bool, 1)
	go func() { unanswered <- s.beatBySaving(running, key, pending, reporter) }()
	reply = run()
	stop()
	return reply, <-unanswered
}

// beatByReplacing changes the record only while it is still the pending one, so a
// heartbeat that arrives after the result does nothing.
func (s *shared) beatByReplacing(running context.Context, key string, pending record, reporter Reporter) {
	held := pending.encode()
	for awaitBeat(running) {
		pending.Beat++
		pending.Progress = progressOf(reporter)
		old, next := held, pending.encode()
		found, err := ask(running, func(ctx context.Context) ([]byte, error) { return s.replacer.Replace(ctx, key, old, next) })
		switch {
		case running.Err() != nil:
		case err != nil:
			s.report(running, fmt.Errorf("writing to the idempotency store: %w", err))
		case found == nil:
			held = next
		case found.Owner == pending.Owner: // an earlier heartbeat arrived after all
			held = found.stored
		}
	}
}

// beatBySaving lets a heartbeat that is under way finish, and reports whether any failed.
func (s *shared) beatBySaving(running context.Context, key string, pending record, reporter Reporter) (failed bool) {
	for awaitBeat(running) {
		pending.Beat++
		pending.Progress = progressOf(reporter)
		if err := save(context.WithoutCancel(running), s.store, key, pending.encode()); err != nil {
			s.report(running, fmt.Errorf("writing to the idempotency store: %w", err))
			failed = true
		}
	}
	return failed
}

// awaitBeat waits until the next heartbeat is due, and returns false if the write ends first.
func awaitBeat(running context.Context) bool {
	select {
	case <-time.After(beatInterval):
		return true
	case <-running.Done():
		return false
	}
}
