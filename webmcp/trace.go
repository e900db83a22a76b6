package webmcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
)

// A Trace is the record of one call, refused or not. Secret fields are masked in it, and
// each [File] has its size in the place of its content.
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
	return func(r *Registry) { r.traces = append(r.traces, hook) }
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
func (c *activeCall) trace(start time.Time, result Result) {
	noted := c.notes.read()
	t := Trace{
		Time: start, Duration: time.Since(start), Tool: c.toolName, Source: c.Source, Caller: Caller{User: c.Caller.User, Tenant: c.Caller.Tenant},
		Input: tracedInput(c, noted.checked), Result: tracedResult(c, result), ResultBytes: len(result.encode()), UnknownTool: c.tool == nil,
	}
	for _, repair := range noted.repairs {
		t.Repairs = append(t.Repairs, c.masker.Text(repair))
	}
	ctx := noted.innermost
	if ctx == nil {
		ctx = &c.ctx
	}
	for _, hook := range c.registry.traces {
		func() {
			defer c.rescue(new(Result)) // a broken hook must not lose the result
			hook(ctx, t)
		}()
	}
}

// tracedInput takes the checked input, which is nil if the input was not accepted.
func tracedInput(c *activeCall, checked json.RawMessage) json.RawMessage {
	text := c.Input
	switch {
	case checked != nil && c.tool.TakesFiles:
		return c.masker.JSON(files.Replace(c.tool.input, checked, files.Summary))
	case checked != nil:
		return c.masker.JSON(checked)
	case len(c.Input) == 0:
		return json.RawMessage("null")
	case c.tool == nil || c.tool.TakesFiles || c.masker.Active():
		if masked := c.masker.AllValues(c.Input); masked != nil {
			return masked
		}
		text = json.RawMessage(mask.Placeholder)
	case json.Valid(c.Input):
		return c.Input
	}
	quoted, _ := json.Marshal(fmt.Sprintf("%.1000s", text)) // strings always encode
	return quoted
}

func tracedResult(c *activeCall, result Result) Result {
	result.Cookies, result.clearSiteData = nil, nil
	switch t := c.tool; {
	case t == nil:
	case result.Error != nil && result.Error.Question != nil:
		result.Error = new(*result.Error)
		result.Error.Question = &Question{Text: c.masker.Text(result.Error.Question.Text), Allow: result.Error.Question.Allow}
	case t.TakesFiles && result.Error != nil && len(result.Error.Faults) > 0:
		result.Error = withoutQuotedValues(*result.Error)
	case t.Page && t.TakesFiles: // its result on the server is its input
		result.Data = files.Replace(t.input, result.Data, files.Summary)
	case t.resultFiles != nil || t.hasOpenResult && bytes.Contains(result.Data, []byte(`"mediaType"`)):
		result.Data = files.Replace(t.output, result.Data, files.Summary)
	}
	if result.Replayed && c.tool != nil && c.tool.hasOpenResult {
		result.Data = c.masker.AllValues(result.Data)
	} else {
		result.Data = c.masker.JSON(result.Data)
	}
	return result
}

// withoutQuotedValues drops the text that a fault quotes, which may be the start of a file
// that was sent as a plain string.
func withoutQuotedValues(e Error) *Error {
	var shown schema.Error
	for _, fault := range e.Faults {
		fault.Message, _, _ = strings.Cut(fault.Message, `, got "`)
		shown.Faults = append(shown.Faults, fault)
	}
	e.Faults, e.Message = shown.Faults, shown.Error()
	return &e
}
