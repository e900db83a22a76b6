package webmcp

import (
	"context"
	"encoding/json"
	"time"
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
