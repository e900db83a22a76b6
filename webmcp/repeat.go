package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/gowebmcp/sdk/webmcp/internal/cookies"
	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
)

// once is the stage for a write that has an idempotency key, and for a request for an outcome. It
// answers a repeat with the first result, from this process or any other that shares the store.
// Any other call gets its refusal, if it has one, and is otherwise run.
func (c *activeCall) once(ctx context.Context, checked invocation, refusal *Error) Result {
	var result Result
	reply, err := idempotency.Reply{}, idempotency.ErrNoRecord
	switch {
	case !c.isKeyedWrite():
	case refusal != nil || c.outcomeOnly:
		reply, err = c.recall(c.writeBy(c.Caller, checked.input))
	default:
		reply, err = c.registry.ledger.Once(&c.ctx, c.writeBy(c.Caller, checked.input), func() idempotency.Reply {
			if c.registry.limiter != nil && c.Caller != c.arrivedAs {
				// The rate limit will have to know a repeat without the middleware's help.
				c.registry.ledger.AddAlias(&c.ctx, c.writeBy(c.arrivedAs, nil))
			}
			result = c.execute(ctx, checked)
			return c.replyFor(result)
		})
	}
	isNoRepeat := errors.Is(err, idempotency.ErrNoRecord) || errors.Is(err, idempotency.ErrKeyReused)
	switch {
	case reply.Replayed:
		return c.replay(reply)
	case err == nil:
		return result
	case isNoRepeat && refusal != nil && !c.outcomeOnly:
		return Result{Error: refusal}
	case errors.Is(err, idempotency.ErrNoRecord) && c.tool.breaksSchema(c.Input, refusal):
		// Input that breaks the schema was refused the first time too. A Validate method may
		// have changed its mind since, so its refusal proves nothing.
		return Result{Error: refusal}
	}
	return Result{Error: c.explainLedger(err)}
}

// earlierResult answers a repeat without running anything, so that no one is asked about what has been done.
func (c *activeCall) earlierResult(checked invocation) (_ Result, isRepeat bool) {
	if !c.isKeyedWrite() {
		return Result{}, false
	}
	switch reply, err := c.recall(c.writeBy(c.Caller, checked.input)); {
	case errors.Is(err, idempotency.ErrNoRecord) || reply.MayRetry:
		return Result{}, false
	case err != nil:
		return Result{Error: c.explainLedger(err)}, true
	default:
		return c.replay(reply), true
	}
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
		Request: c.Request, Sent: c.Input, Checked: checked, URI: c.earlierURI, Made: c.page.made, Reporter: c,
	}
	if caller.User == "" && c.Request != nil {
		w.Network = network(c.Request.RemoteAddr)
	}
	return c.registry.ledger.AsFirstMade(&c.ctx, w)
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

// maxStoredBytes bounds a stored result that files have taken past the registry's limit.
const maxStoredBytes = 8 << 20

const tooLargeToKeep = "The call was done, but its result was too large to keep. Do not repeat it."

var briefSuccess = Result{Warning: tooLargeToKeep}.encode()

// replyFor returns what the ledger keeps of a result.
func (c *activeCall) replyFor(result Result) idempotency.Reply {
	noted := c.notes.read()
	result.forPerson = true // Whoever repeats the call gets what is meant for them.
	brief := briefSuccess
	if result.Location != "" {
		brief = Result{Warning: tooLargeToKeep, Location: result.Location}.encode()
	}
	reply := idempotency.Reply{Result: brief, Brief: brief, Status: result.Status()}
	if len(result.Data) <= max(maxStoredBytes, c.registry.maxResultBytes) {
		reply.Result = result.encode()
	}
	if e := result.Error; e != nil {
		reply.Brief = Result{Error: &Error{Code: e.Code, ID: e.ID, Message: cut(e.Message, 250)}}.encode()
		reply.MayRetry = noted.didNothing()
	}
	if noted.cookies != nil || noted.clearSiteData != nil {
		header := http.Header{}
		Result{Cookies: noted.cookies, clearSiteData: noted.clearSiteData}.writeForBrowser(header)
		reply.ForBrowser, _ = json.Marshal(header) // strings always encode
	}
	return reply
}

func (c *activeCall) replay(reply idempotency.Reply) Result {
	var result Result
	if err := result.UnmarshalJSON(reply.Result); err != nil {
		c.report(fmt.Errorf("reading a stored result: %w", err))
		return Result{Error: outcomeUnknown()}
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

// longestPoll is how long a request for an outcome waits, if its sender will ask again. It is
// shorter than any gateway's timeout is likely to be.
const longestPoll = 750 * time.Millisecond

// recall waits for an earlier write's reply. For a caller who will ask again, it soon gives up
// and notes that the write is still running.
func (c *activeCall) recall(w *idempotency.Write) (idempotency.Reply, error) {
	ledger := c.registry.ledger
	if c.cancels {
		ledger.RequestCancel(&c.ctx, w)
	}
	if c.running == nil || !c.outcomeOnly {
		return ledger.Recall(&c.ctx, w)
	}
	brief, cancel := context.WithTimeout(&c.ctx, longestPoll)
	defer cancel()
	reply, err := ledger.Recall(brief, w)
	if errors.Is(err, idempotency.ErrUnknown) && brief.Err() != nil {
		running := ledger.Running(&c.ctx, w)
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

func (c *activeCall) explainLedger(err error) *Error {
	switch {
	case errors.Is(err, idempotency.ErrKeyReused):
		return Errorf(CodeIdempotencyKeyReused, "The idempotency key was used for another call. Use a new key for each new call.")
	case errors.Is(err, idempotency.ErrOtherSender):
		return Errorf(CodeIdempotencyKeyReused, "The idempotency key was used with other headers, so perhaps by another caller, and this request was not run. "+
			"For the first result, send the first request's headers. For a new call, use a new key.")
	case errors.Is(err, idempotency.ErrUnknown), errors.Is(err, idempotency.ErrNoRecord):
		return outcomeUnknown()
	}
	return &Error{
		Code: CodeUnavailable, ID: c.report(err), RetryAfterSeconds: 5,
		Message: "This request was not run, because the server cannot check whether it repeats an earlier one. Try again shortly.",
	}
}
