package webmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
)

func isKeyedWrite(c *activeCall) bool { return c.IdempotencyKey != "" && c.tool.writes() }

// keyIsHeld reports whether c, or a call around it, is running under the idempotency key.
func keyIsHeld(c *activeCall, key string) bool {
	return c != nil && (c.holdsKey.Load() && c.IdempotencyKey == key || keyIsHeld(c.outer, key))
}

// writeOf describes the call to the ledger, as made by caller.
func writeOf(c *activeCall, caller Caller, checked []byte) *idempotency.Write {
	w := &idempotency.Write{
		Key: c.IdempotencyKey, Tool: c.Tool, User: caller.User, Tenant: caller.Tenant,
		Request: c.Request, Sent: c.Input, Checked: checked, URI: c.earlierURI, Reporter: c,
	}
	if caller.User == "" && c.Request != nil {
		w.Network = network(c.Request.RemoteAddr)
	}
	return w
}

// mayBeRepeat reports whether the caller has used the call's key. It comes before the
// middleware and the input, so it cannot tell what for.
func (r *Registry) mayBeRepeat(c *activeCall) bool {
	if c.IdempotencyKey == "" || len(c.IdempotencyKey) > maxKeyBytes || c.tool != nil && !c.tool.writes() {
		return false
	}
	w := writeOf(c, c.arrivedAs, nil)
	return r.ledger.Seen(&c.ctx, w) || len(r.middleware) > 0 && r.ledger.HasAlias(&c.ctx, w)
}

// executeOnce runs the handler unless the call repeats a write, in this process or in any
// other that shares the store.
func (r *Registry) executeOnce(ctx context.Context, c *activeCall, checked invocation) Result {
	var result Result
	reply, err := r.ledger.Once(&c.ctx, writeOf(c, c.Caller, checked.input), func() idempotency.Reply {
		if r.limiter != nil && c.Caller != c.arrivedAs {
			// The rate limit will have to know a repeat without the middleware's help.
			r.ledger.AddAlias(&c.ctx, writeOf(c, c.arrivedAs, nil))
		}
		c.holdsKey.Store(true)
		result = r.execute(ctx, c, checked)
		return idempotency.Reply{Result: r.storedForm(result), Status: result.Status()}
	})
	switch {
	case err != nil:
		return Result{Error: r.explainLedger(c, err)}
	case reply.Replayed:
		return r.replay(c, reply)
	}
	return result
}

// maxStoredBytes bounds a stored result that files have taken past the registry's limit. One
// such record could otherwise push every other caller's out of the store.
const maxStoredBytes = 8 << 20

// storedForm returns the JSON that a repeat of the write gets.
func (r *Registry) storedForm(result Result) []byte {
	if len(result.Data) > max(maxStoredBytes, r.maxResultBytes) {
		result = Result{Warning: "The call was done, but its result was too large to keep. Do not repeat it."}
	}
	result.forPerson = true // whoever repeats the call gets what is meant for them
	return result.encode()
}

// replayOrRefuse answers a call that must not run: one that has a refusal, is over the rate
// limit, or asks only for an outcome.
func (r *Registry) replayOrRefuse(c *activeCall, checked invocation, refusal *Error) Result {
	reply, err := idempotency.Reply{}, idempotency.ErrNoRecord
	if isKeyedWrite(c) {
		reply, err = r.recall(c, writeOf(c, c.Caller, checked.input))
	}
	noRecord, otherCall := errors.Is(err, idempotency.ErrNoRecord), errors.Is(err, idempotency.ErrKeyReused)
	switch {
	case err == nil:
		return r.replay(c, reply)
	case !noRecord && !otherCall:
		return Result{Error: r.explainLedger(c, err)}
	case !c.outcomeOnly:
		return Result{Error: cmp.Or(c.overLimit, refusal)}
	case noRecord && refusal != nil && c.tool.breaksSchema(c.Input, refusal):
		// Input that breaks the schema was refused the first time too. A Validate method may
		// have changed its mind since, so its refusal proves nothing.
		return Result{Error: refusal}
	}
	return Result{Error: outcomeUnknown()}
}

// longestPoll is how long a request for an outcome waits, if its sender will ask again. It is
// shorter than any gateway's timeout is likely to be.
const longestPoll = 750 * time.Millisecond

// recall waits for an earlier write's reply. For a caller who will ask again, it soon gives up
// and notes that the write is still running.
func (r *Registry) recall(c *activeCall, w *idempotency.Write) (idempotency.Reply, error) {
	if c.running == nil || !c.outcomeOnly {
		return r.ledger.Recall(&c.ctx, w)
	}
	brief, cancel := context.WithTimeout(&c.ctx, longestPoll)
	defer cancel()
	reply, err := r.ledger.Recall(brief, w)
	if errors.Is(err, idempotency.ErrUnknown) && brief.Err() != nil {
		running := r.ledger.Running(&c.ctx, w)
		c.notes.update(func(n *notes) { n.running = running })
	}
	return reply, err
}

// asOutcome words the answer to a request for an outcome. What stopped that request, such
// as the rate limit, says nothing about the call that it asks after.
func asOutcome(result Result) Result {
	if result.Error != nil && !result.Replayed && result.Error.Code != CodeInvalidInput {
		result.Error = outcomeUnknown()
	}
	return result
}

func (r *Registry) replay(c *activeCall, reply idempotency.Reply) Result {
	var result Result
	if err := result.UnmarshalJSON(reply.Result); err != nil {
		r.report(c, fmt.Errorf("reading a stored result: %w", err))
		return Result{Error: outcomeUnknown()}
	}
	result.Replayed = true
	if result.Error != nil {
		result.Error.Status = reply.Status
	}
	return result
}

func (r *Registry) explainLedger(c *activeCall, err error) *Error {
	switch {
	case errors.Is(err, idempotency.ErrKeyReused):
		return Errorf(CodeIdempotencyKeyReused, "The idempotency key was used for another call. Use a new key for each new call.")
	case errors.Is(err, idempotency.ErrUnknown):
		return outcomeUnknown()
	}
	return &Error{
		Code: CodeUnavailable, ID: r.report(c, err), RetryAfterSeconds: 5,
		Message: "This request was not run, because the server cannot check whether it repeats an earlier one. Try again shortly.",
	}
}
