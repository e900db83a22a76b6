package webmcp

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
	"github.com/gowebmcp/sdk/webmcp/internal/progress"
	"github.com/gowebmcp/sdk/webmcp/internal/transport"
)

// maxProgressBytes bounds the message of a report.
const maxProgressBytes = 500

// Progress reports how far the call that ctx belongs to has got. The total is 0 if it is not
// known. The page gets the DOM event webmcp:progress, and an MCP client that asked for progress
// gets a notification. Any other caller gets only the result.
//
// It never blocks, and is safe for concurrent use. Of reports that come faster than about 300 a
// second, the older are dropped. The first report sends the reply's headers, so call
// [SetCookie] before it. A later cookie still reaches the page that made a write, and any other
// caller's result has a warning.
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

// missesCookies reports whether some of the call's cookies were set after the headers of its reply had gone.
func (c *activeCall) missesCookies(set []*http.Cookie) bool {
	if len(set) == 0 || c.outer != nil || c.Request == nil || !c.hasOwnResponse && !transport.From(&c.ctx).IsMCP {
		return false
	}
	relay := progress.From(&c.ctx)
	return relay != nil && relay.Misses(len(set))
}

// warnOfLostCookies tells the caller and the log of such cookies. A page gets them with the outcome of its write.
func (c *activeCall) warnOfLostCookies(result *Result) {
	if !c.missesCookies(result.Cookies) || c.isKeyedWrite() && idempotency.IsPageKey(c.IdempotencyKey) {
		return
	}
	c.advise("a cookie was set after Progress, and was not sent; call SetCookie first")
	const warning = "A cookie that the call set could not be delivered, so a change such as a sign-in may not hold."
	if result.Error == nil {
		result.Warning = strings.TrimSpace(result.Warning + " " + warning)
	} else {
		result.Error = new(*result.Error)
		result.Error.Message += " " + warning
	}
}
