package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/gowebmcp/sdk/webmcp/internal/cookies"
	"github.com/gowebmcp/sdk/webmcp/internal/effect"
	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
	"github.com/gowebmcp/sdk/webmcp/internal/transport"
)

// This file is where a call meets the ledger, which alone decides whether a write is a repeat. Whatever
// it answers, replay makes the result.

// executeOnce runs the handler, unless the call repeats a write of this process or of any other that shares the store.
func (c *activeCall) executeOnce(ctx context.Context, checked invocation) Result {
	switch {
	case c.isKeyedWrite():
		return c.executeBy(ctx, (*idempotency.Ledger).Once, checked)
	case c.tool.writes() && c.outer == nil && c.Request != nil && !c.hasOwnResponse && transport.From(ctx).IsMCP:
		return c.executeBy(ctx, (*idempotency.Ledger).OnceWhileRunning, checked)
	}
	return c.execute(ctx, checked)
}

// A once is a method of the ledger that calls run unless the write is a repeat.
type once func(l *idempotency.Ledger, ctx context.Context, w *idempotency.Write, run func() idempotency.Reply) (idempotency.Reply, error)

func (c *activeCall) executeBy(ctx context.Context, once once, checked invocation) (result Result) {
	ledger := c.registry.ledger
	reply, err := once(ledger, &c.ctx, c.writeBy(c.Caller, checked.input), func() idempotency.Reply {
		if c.registry.limiter != nil && c.Caller != c.arrivedAs && c.IdempotencyKey != "" {
			// The rate limit will have to know a repeat without the middleware's help.
			ledger.AddAlias(&c.ctx, c.writeBy(c.arrivedAs, nil))
		}
		result = c.execute(ctx, checked)
		return c.replyFor(result)
	})
	if err == nil && !reply.Replayed {
		return result
	}
	return c.replay(reply, err)
}

// firstResult answers a repeat and runs nothing. It is for a call that would otherwise be refused, or
// have the person asked about what has been done.
func (c *activeCall) firstResult(checked invocation, refusal *Error) (_ Result, isRepeat bool) {
	if !c.isKeyedWrite() {
		return Result{}, false
	}
	reply, err := c.registry.ledger.Recall(&c.ctx, c.writeBy(c.Caller, checked.input))
	if reply.MayRetry || errors.Is(err, idempotency.ErrNoRecord) || errors.Is(err, idempotency.ErrKeyReused) && refusal != nil {
		return Result{}, false
	}
	return c.replay(reply, err), true
}

// mayBeRepeat reports whether the caller has used the call's key. It is for the stages that come
// before the middleware and the input, and so cannot tell what for.
func (c *activeCall) mayBeRepeat() bool {
	if c.IdempotencyKey == "" || len(c.IdempotencyKey) > maxKeyBytes || c.tool != nil && !c.tool.writes() {
		return false
	}
	r, w := c.registry, c.writeBy(c.arrivedAs, nil)
	return r.ledger.Seen(&c.ctx, w) || len(r.middleware) > 0 && r.ledger.HasAlias(&c.ctx, w)
}

func (c *activeCall) isKeyedWrite() bool { return c.IdempotencyKey != "" && c.tool.writes() }

// holds reports whether c, or a call around it, is running under the idempotency key.
func (c *activeCall) holds(key string) bool {
	return c != nil && (c.hasBegun.Load() && c.isKeyedWrite() && c.IdempotencyKey == key || c.outer.holds(key))
}

// writeBy describes the call to the ledger, as made by caller.
func (c *activeCall) writeBy(caller Caller, checked []byte) *idempotency.Write {
	w := &idempotency.Write{
		Key: c.IdempotencyKey, Tool: c.Tool, User: caller.User, Tenant: caller.Tenant, Session: caller.Session,
		Request: c.Request, Sent: c.Input, Checked: checked, URI: c.callURI, Made: c.page.made, Reporter: c,
	}
	if caller.User == "" && c.Request != nil {
		w.Network = network(c.Request.RemoteAddr)
	}
	return c.registry.ledger.AsFirstMade(&c.ctx, w)
}

// maxStoredBytes bounds a stored result that files have taken past the registry's limit.
const maxStoredBytes = 8 << 20

var (
	tooLargeToKeep = resultOf(effect.Done, &Error{Code: CodeResultTooLarge})
	briefSuccess   = tooLargeToKeep.encode()
)

// replyFor returns what the ledger keeps of a result.
func (c *activeCall) replyFor(result Result) idempotency.Reply {
	result.forPerson = true // Whoever repeats the call gets what is meant for them.
	reply := idempotency.Reply{Brief: briefSuccess, Status: result.Status()}
	if e := result.Error; e != nil {
		reply.Brief = resultOf(e.effect, &Error{Code: e.Code, ID: e.ID, Message: cut(reasonOf(e), 250)}).encode()
		reply.MayRetry = e.mayRetry
	} else if result.Location != "" {
		reply.Brief = Result{Warning: tooLargeToKeep.Warning, Location: result.Location}.encode()
	}
	if reply.Result = reply.Brief; len(result.Data) <= max(maxStoredBytes, c.registry.maxResultBytes) {
		reply.Result = result.encode()
	}
	if noted := c.notes.read(); noted.cookies != nil || noted.clearSiteData != nil {
		header := http.Header{}
		Result{Cookies: noted.cookies, clearSiteData: noted.clearSiteData}.writeForBrowser(header)
		reply.ForBrowser, _ = json.Marshal(header) // strings always encode
		reply.Undelivered = c.missesCookies(noted.cookies)
	}
	return reply
}

// replay makes a result from the ledger's answer about an earlier write.
func (c *activeCall) replay(reply idempotency.Reply, err error) Result {
	switch {
	case errors.Is(err, idempotency.ErrKeyReused):
		return Result{Error: Errorf(CodeIdempotencyKeyReused, "The idempotency key was used for another call. Use a new key for each new call.")}
	case errors.Is(err, idempotency.ErrOtherSender):
		return Result{Error: Errorf(CodeIdempotencyKeyReused, "The idempotency key was used with other headers or cookies, so perhaps by another caller. This request was not run, "+
			"but the first may have been. For its result, send the first request's headers. For a new call, use a new key.")}
	case errors.Is(err, idempotency.ErrUnknown), errors.Is(err, idempotency.ErrNoRecord):
		return outcomeUnknown()
	case err != nil:
		return Result{Error: &Error{
			Code: CodeUnavailable, ID: c.report(err), RetryAfterSeconds: 5,
			Message: "This request was not run, because the server cannot check whether it repeats an earlier one. Try again shortly.",
		}}
	}
	var result Result
	if err := result.UnmarshalJSON(reply.Result); err != nil {
		c.report(fmt.Errorf("reading a stored result: %w", err))
		return outcomeUnknown()
	}
	result.Replayed = true
	if result.Error != nil {
		result.Error.Status = reply.Status
	}
	var header http.Header
	if reply.ForBrowser != nil && json.Unmarshal(reply.ForBrowser, &header) == nil {
		c.tellBrowser(cookies.SetBy(header, "/"), header[headerClearSiteData])
	}
	return result
}
