package webmcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gowebmcp/sdk/webmcp/internal/effect"
	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/progress"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// An entry is what an entry point tells the stages beyond the [Call].
type entry struct {
	// read fills in the call's Input, if the entry point has left it unread so that a caller
	// who is over the rate limit costs nothing. It may fill in the IdempotencyKey too.
	// Its refusal is told only to a caller who is authorised.
	read func(*Call) *Error
	// callURI is where the call itself is sent, if the request's own URL does not imply it.
	callURI string
	// page is what the calling page believes about the tool.
	page pageView
	// hasOwnResponse reports that the entry point writes the result to an HTTP response.
	hasOwnResponse bool
	// polls reports a request for an outcome whose sender will ask again while the write runs.
	polls bool
}

// An activeCall is the data that the stages share about one call.
type activeCall struct {
	Call
	entry
	registry *Registry
	job      job
	began    time.Time // zero unless a hook will want it
	// ctx is the caller's context, in which CallFrom finds this call.
	ctx callContext
	// outer is the call from within which this one was made, or nil.
	outer *activeCall
	// isPartOfOuter is false for a request that has reached another registry, which names its own callers.
	isPartOfOuter bool
	// tool is nil if there is none of that name, and toolName is then cut to a safe length.
	tool     *tool
	toolName string
	// masker is shared with the outer call, since secrets pass between the two.
	masker    *mask.Masker
	ownMasker mask.Masker
	// traced reports that a hook, or a page's event, will see this call or one around it.
	traced bool

	// arrivedAs is the caller before any middleware changed it.
	arrivedAs Caller
	// unreadable is the refusal that entry.read gave.
	unreadable *Error
	// overLimit is the refusal that the call gets unless it turns out to be a repeat.
	overLimit *Error
	// bucket is the allowance that the call was counted against, or nil.
	bucket   *bucket
	approved atomic.Pointer[Question]
	// hasBegun reports that the handler has been called.
	hasBegun atomic.Bool
	// routeWrites counts the writes that have been sent to routes under the call's idempotency key.
	routeWrites atomic.Int64
	notes       guardedNotes
}

func (r *Registry) begin(ctx context.Context, call Call, from entry) *activeCall {
	r.ready()
	t := r.lookup(call.Tool)
	c := &activeCall{Call: call, entry: from, registry: r, outer: activeCallFrom(ctx), tool: t, toolName: call.Tool}
	c.ctx = callContext{ctx, c}
	if len(r.traces) > 0 {
		c.began = time.Now()
	}
	c.masker, c.traced = &c.ownMasker, len(r.traces) > 0
	if c.outer != nil {
		c.masker, c.traced = c.outer.masker, c.traced || c.outer.traced
		c.isPartOfOuter = c.outer.registry == r || call.Request == nil || call.Request == c.outer.Request
	}
	if t == nil {
		c.toolName = c.masker.Text(fmt.Sprintf("%.128s", call.Tool))
	} else if t.hasMaskedFields() || c.masker.Active() {
		c.traced = c.traced || c.page.version != "" && len(t.Secrets) > 0
		c.masker.Declare(t.maskFields())
	}
	return c
}

// outermostOfRequest returns the call whose HTTP response this one's cookies go into.
func (c *activeCall) outermostOfRequest() *activeCall {
	for c.outer != nil && !c.hasOwnResponse {
		c = c.outer
	}
	return c
}

// warn qualifies the call's result, if that is a success.
func (c *activeCall) warn(text string) {
	c.notes.update(func(n *notes) {
		if !strings.Contains(n.warning, text) {
			n.warning = cut(strings.TrimSpace(n.warning+" "+text), maxErrorBytes)
		}
	})
}

// advise logs a warning for the programmer.
func (c *activeCall) advise(message string, attributes ...any) {
	c.registry.log().WarnContext(&c.ctx, "webmcp: "+message, append([]any{"tool", c.toolName}, attributes...)...)
}

// notes are what the inner stages and the handler leave for the outer stages.
type notes struct {
	cookies           []*http.Cookie
	clearSiteData     []string
	warning, location string
	// steps is the effect of the writes that routes and other tools have made for the handler, and
	// wasRefused reports that a route has refused one for good.
	steps      effect.Effect
	wasRefused bool
	// checked is the input as the handler got it, and repairs says how it came to differ.
	checked json.RawMessage
	repairs []string
	// exchanges are the latest requests to routes, and unexpected is the last error that was logged. Both are for traces.
	exchanges  []route.Exchange
	unexpected error
	// innermost is the last context that middleware passed on.
	innermost context.Context
	// progress is the handler's last report.
	progress *progress.Report
	// running describes the write that was asked after, if it has yet to end.
	running *idempotency.Running
	// refusal is a copy of the error that the stages gave the middleware.
	refusal *Error
}

// guardedNotes has a lock because a handler or a middleware may outlive the call's reply.
type guardedNotes struct {
	mu    sync.Mutex
	notes notes
}

func (g *guardedNotes) update(change func(*notes)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change(&g.notes)
}

func (g *guardedNotes) read() notes {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.notes
}

// A callContext is context.WithValue for an activeCall, without the allocation.
type callContext struct {
	context.Context
	call *activeCall
}

type activeCallKey struct{}

func (ctx *callContext) Value(key any) any {
	if key == (activeCallKey{}) {
		return ctx.call
	}
	return ctx.Context.Value(key)
}

func activeCallFrom(ctx context.Context) *activeCall {
	c, _ := ctx.Value(activeCallKey{}).(*activeCall)
	return c
}
