package webmcp

import (
	"context"
	"errors"
	"time"

	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
)

// longestPoll is how long a request for an outcome waits, if its sender will ask again. It is
// shorter than any gateway's timeout is likely to be.
const longestPoll = 750 * time.Millisecond

// outcome returns the stored result of an earlier call, and never runs the handler.
func (r *Registry) outcome(ctx context.Context, call Call, from entry) Result {
	return r.begin(ctx, call, from).answerForEarlierCall((*activeCall).outcome)
}

// cancel is outcome, once it has asked the earlier call to stop.
func (r *Registry) cancel(ctx context.Context, call Call, from entry) Result {
	return r.begin(ctx, call, from).answerForEarlierCall(func(c *activeCall, ctx context.Context, checked invocation, refusal *Error) Result {
		r.ledger.RequestCancel(&c.ctx, c.writeBy(c.Caller, checked.input))
		return c.outcome(ctx, checked, refusal)
	})
}

func (c *activeCall) answerForEarlierCall(job job) Result {
	result := c.admit(job)
	// What stopped this request, such as the rate limit, says nothing about the call that it asks after.
	if result.Error != nil && !result.Replayed && result.Error.Code != CodeInvalidInput {
		result.Error = outcomeUnknown().Error
	}
	if noted := c.notes.read(); noted.running != nil { // A poll comes about once a second, and only the last is traced.
		result.Cookies, result.running = append(result.Cookies, noted.cookies...), noted.running
		return result
	}
	return c.finish(result)
}

func (c *activeCall) outcome(_ context.Context, checked invocation, refusal *Error) Result {
	reply, err := idempotency.Reply{}, idempotency.ErrNoRecord
	if c.isKeyedWrite() {
		reply, err = c.awaitReply(c.writeBy(c.Caller, checked.input))
	}
	// Input that breaks the schema was refused the first time too. A Validate method may have
	// changed its mind since, so its refusal proves nothing.
	if errors.Is(err, idempotency.ErrNoRecord) && refusal != nil && c.tool.breaksSchema(c.Input, refusal) {
		return Result{Error: refusal}
	}
	return c.replay(reply, err)
}

// awaitReply waits for an earlier write's reply, for no longer than the tool's timeout. For a caller
// who polls, it soon gives up and notes that the write is still running.
func (c *activeCall) awaitReply(w *idempotency.Write) (idempotency.Reply, error) {
	ctx, limit := context.Context(&c.ctx), c.tool.timeout
	if c.polls && (limit <= 0 || limit > longestPoll) {
		limit = longestPoll
	}
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	reply, err := c.registry.ledger.Recall(ctx, w)
	if c.polls && errors.Is(err, idempotency.ErrUnknown) && ctx.Err() != nil {
		running := c.registry.ledger.Running(&c.ctx, w)
		c.notes.update(func(n *notes) { n.running = running })
	}
	return reply, err
}
