package webmcp

import (
	"context"
	"encoding/json"

	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
	"github.com/gowebmcp/sdk/webmcp/internal/progress"
)

// maxProgressBytes bounds the message of a report.
const maxProgressBytes = 500

// Progress reports how far the call that ctx belongs to has got. The total is 0 if it is not
// known. The page gets the DOM event webmcp:progress, and an MCP client that asked for progress
// gets a notification. Any other caller gets only the result.
//
// It never blocks, and is safe for concurrent use. Of reports that come faster than about 300 a
// second, the older are dropped. The first report sends the reply's headers, so call
// [SetCookie] before it.
func Progress(ctx context.Context, done, total int, message string) {
	c := activeCallFrom(ctx)
	if c == nil {
		return
	}
	message = c.masker.Text(message)
	if c.Source != SourceHuman {
		message = c.masker.PersonText(message)
	}
	report := progress.Report{Done: max(done, 0), Total: max(total, 0), Message: cut(message, maxProgressBytes)}
	outermost := c
	for ; c != nil; c = c.outer {
		c.notes.update(func(n *notes) { n.progress = &report })
		outermost = c
	}
	if relay := progress.From(ctx); relay != nil {
		relay.Add(report, outermost.notes.read().cookies)
	}
}

// LatestProgress returns the JSON of the call's last report, or nil. The ledger keeps it with a
// running write, for a caller whose own reply was lost.
func (c *activeCall) LatestProgress() []byte {
	report := c.notes.read().progress
	if report == nil {
		return nil
	}
	encoded, _ := json.Marshal(report) // numbers and a string always encode
	return encoded
}

// warnOfLateCookies logs the loss of cookies that were set after the reply's headers had gone.
func (c *activeCall) warnOfLateCookies(result Result) {
	if len(result.Cookies) == 0 || c.outer != nil || c.Request == nil {
		return
	}
	relay := progress.From(&c.ctx)
	if relay == nil || !relay.Misses(len(result.Cookies)) {
		return
	}
	// A page gets them with the outcome of its write, unless its cookies have changed by then.
	if !idempotency.IsPageKey(c.IdempotencyKey) || !relay.Misses(1) {
		c.registry.log().WarnContext(&c.ctx, "webmcp: a cookie was set after Progress, and was not sent; call SetCookie first", "tool", c.toolName)
	}
}
