package idempotency

import (
	"context"
	"slices"
)

// A keylessWrite is one that is running, and has no idempotency key.
type keylessWrite struct {
	call, sender identity
	request      context.Context
	ended        chan struct{}
	reply        Reply // set before ended is closed
}

// OnceWhileRunning is [Ledger.Once] for a write that has a request and no key. An MCP client whose
// stream breaks must send its call again, and MCP gives a call no key. So a write is taken for a
// repeat if the same sender's same input is still running in this process, and its request has broken.
func (l *Ledger) OnceWhileRunning(ctx context.Context, w *Write, run func() Reply) (Reply, error) {
	mine := &keylessWrite{call: w.identify(), sender: bindToSender(nil, "", w.Request), request: w.Request.Context(), ended: make(chan struct{})}
	if first := l.joinKeyless(mine); first != mine {
		select {
		case <-first.ended:
			reply := first.reply
			if reply.Replayed = true; reply.Result != nil {
				return reply, nil
			}
		case <-ctx.Done():
		}
		return Reply{}, ErrUnknown
	}
	defer l.endKeyless(mine)
	mine.reply = run()
	return mine.reply, nil
}

// joinKeyless returns the write that mine repeats, or else adds and returns mine.
func (l *Ledger) joinKeyless(mine *keylessWrite) *keylessWrite {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, other := range l.keyless {
		isSame := other.call.key == mine.call.key && other.call.matches(mine.call.fingerprint) && other.sender == mine.sender
		if isSame && other.request.Err() != nil {
			return other
		}
	}
	l.keyless = append(l.keyless, mine)
	return mine
}

func (l *Ledger) endKeyless(mine *keylessWrite) {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(mine.ended)
	l.keyless = slices.DeleteFunc(l.keyless, func(other *keylessWrite) bool { return other == mine })
}
