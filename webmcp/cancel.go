package webmcp

import (
	"context"
	"time"

	"github.com/gowebmcp/sdk/webmcp/internal/transport"
)

// Cancellable lets a write's own caller stop it, which ends the handler's context. Only an
// explicit request does that, and never a lost connection: a signal or the tool cancel_call in
// the page, POST cancel/{name} over HTTP, the context of a [Registry.Call] that has no request, or
// an MCP client that cancels as its protocol says.
//
// A handler that stops returns the context's error, and the caller gets [CodeCancelled]. Stop
// only where the work so far is consistent. If the handler finishes, the caller gets its result.
func Cancellable() ToolOption {
	return func(t *tool) { t.Cancellable = true }
}

// cancelPoll is how often a running write looks for a request to stop, which may have reached
// another replica.
const cancelPoll = 200 * time.Millisecond

// watchForCancel returns a context that ends when the caller asks the write to stop. It has ended
// already if the request overtook the call.
func (c *activeCall) watchForCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	var callerLeft <-chan struct{}
	if c.outer == nil && (c.Request == nil || transport.From(ctx).EndingCancels) {
		callerLeft = c.ctx.Done()
	}
	w := c.writeBy(c.Caller, nil)
	requested := func() bool { return c.IdempotencyKey != "" && c.registry.ledger.CancelRequested(ctx, w) }
	if requested() {
		stop()
	}
	go func() {
		defer stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-callerLeft:
				return
			case <-time.After(cancelPoll):
				if requested() {
					return
				}
			}
		}
	}()
	return ctx, stop
}
