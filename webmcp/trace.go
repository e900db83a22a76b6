package webmcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A Trace is the record of one call, refused or not. Secrets and the person's fields are masked in it,
// and each [File] has its size in the place of its content.
type Trace struct {
	Time time.Time `json:"time"`
	Tool string    `json:"tool"`
	// UnknownTool reports that the registry has no such tool, so that Tool is whatever a client sent.
	UnknownTool bool   `json:"unknownTool,omitempty"`
	Source      Source `json:"source,omitempty"`
	Caller      Caller `json:"caller,omitzero"`
	// Input is always valid JSON: the input as the handler got it. Where a secret or a file
	// may be out of place, in a refused input to a tool that has either or to an unknown
	// one, every value is masked. Text that is not JSON becomes a string, cut short.
	// It is null if the call was refused before its input was read.
	Input json.RawMessage `json:"input"`
	// Result has no cookies. In a replay of a result whose type holds an interface, every
	// value is masked, since the record does not say which fields were secret.
	Result Result `json:"result"`
	// ResultBytes is the size of the result's JSON as the caller got it, with its secrets and files.
	ResultBytes int           `json:"resultBytes"`
	Duration    time.Duration `json:"durationNanoseconds"`
	// Repairs describes what was corrected in the input.
	Repairs []string `json:"repairs,omitempty"`

	// exchanges is a function so that no logger can print them, and so that only a hook which asks pays for the masking.
	exchanges func() []Exchange
}

// An Exchange is one request that a call sent to a route, and the route's reply. Secrets and the person's fields are
// masked in it, as are cookies, any header that could be a credential, and values that are named like one.
type Exchange struct {
	Method, URL   string
	RequestHeader http.Header
	// RequestBody and ReplyBody are cut at 16 KiB. A file, or any other body that is not text, is given by its size.
	RequestBody string
	Status      int
	ReplyHeader http.Header
	ReplyBody   string
	// Outcome is "done", "refused" or "unknown" for a write, and "read" or "failed" for a read.
	Outcome string
	// Reason tells a developer why, with the remedy if the reply was not understood.
	Reason string
}

// maxExchanges bounds what a handler that calls a route in a loop makes its trace hold.
const maxExchanges = 20

// Exchanges returns the last 20 requests that the call sent to routes, in order, with their raw replies.
// Those can hold more than the tool shows an agent, so they are not in the trace's JSON or in any log.
func (t Trace) Exchanges() []Exchange {
	if t.exchanges == nil {
		return nil
	}
	return t.exchanges()
}

func maskedExchanges(exchanges []route.Exchange, unexpected error, masker *mask.Masker) (masked []Exchange) {
	for i, x := range exchanges {
		if i == len(exchanges)-1 && x.Err == nil && unexpected != nil {
			x.Evidence += fmt.Sprint(" Then this error was logged: ", unexpected)
		}
		masked = append(masked, Exchange(x.Transcript(masker)))
	}
	return masked
}

// WithTrace calls hook after each call and before its reply, so it should be
// quick. Its context is the last that middleware passed on. It may be given more than once.
func WithTrace(hook func(context.Context, Trace)) Option {
	return newOption(func(r *Registry) { r.traces = append(r.traces, hook) })
}

// noteContext wraps what a middleware passes the call on to, and keeps the context for the hooks.
func noteContext(next CallFunc) CallFunc {
	return func(ctx context.Context, call Call) Result {
		if c := activeCallFrom(ctx); c != nil {
			c.notes.update(func(n *notes) { n.innermost = ctx })
		}
		return next(ctx, call)
	}
}

// trace is the last stage, which hands the record of the call to each hook.
func (c *activeCall) trace(result Result) {
	noted := c.notes.read()
	t := Trace{
		Time: c.began, Duration: time.Since(c.began), Tool: c.toolName, Source: c.Source, Caller: Caller{User: c.Caller.User, Tenant: c.Caller.Tenant},
		Input: c.inputWithoutSecrets(noted.checked), Result: c.withoutSecrets(result), ResultBytes: len(result.encode()), UnknownTool: c.tool == nil,
	}
	if c.tool != nil {
		t.Input, t.Result = c.masker.PersonJSON(t.Input, c.tool.input), c.withoutPersons(t.Result)
	}
	if exchanges, unexpected, masker := noted.exchanges, noted.unexpected, c.masker; exchanges != nil {
		t.exchanges = func() []Exchange { return maskedExchanges(exchanges, unexpected, masker) }
	}
	for _, repair := range noted.repairs {
		t.Repairs = append(t.Repairs, c.masker.ForLog(repair))
	}
	ctx := noted.innermost
	if ctx == nil {
		ctx = &c.ctx
	}
	for _, hook := range c.registry.traces {
		func() {
			defer c.recoverPanic(new(Result)) // a broken hook must not lose the result
			hook(ctx, t)
		}()
	}
}
