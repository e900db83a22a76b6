package webmcp

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// This file is all that the SDK's other packages see of a registry and a call, beyond the public API.

func init() {
	inspect.Registry = func(r any) inspect.Internals { return internals{r.(*Registry)} }
}

type internals struct{ registry *Registry }

func (in internals) Tools() []inspect.Tool {
	var tools []inspect.Tool
	for _, t := range in.registry.all() {
		tools = append(tools, inspect.Tool{
			Name: t.Name, InputType: t.inputType, InputRules: t.inputRules, ResultRules: t.resultRules,
			MaxInputBytes: in.registry.inputOptions(t).MaxBytes, Mistakes: t.mistakes, Result: t.output, MayFailWith: t.mayFailWith,
		})
	}
	return tools
}

// AddOperation is for package register.
func (in internals) AddOperation(def Definition, op route.Operation, handler http.Handler, options []ToolOption) error {
	return in.registry.addOperation(def, op, handler, options)
}

// A routeCall is a [route.Call].
type routeCall struct{ c *activeCall }

func (r routeCall) Sender() route.Sender {
	return route.Sender{Request: r.c.Request, Cookies: r.c.outermostOfRequest().notes.read().cookies}
}

// NextKey gives the first write the caller's own key, and each later one a key made from that.
func (r routeCall) NextKey() string {
	c := r.c
	for c.IdempotencyKey == "" && c.isPartOfOuter {
		c = c.outer
	}
	if earlier := c.routeWrites.Add(1) - 1; earlier > 0 && c.IdempotencyKey != "" {
		return digest([]byte(c.IdempotencyKey + " " + strconv.FormatInt(earlier, 10)))
	}
	return c.IdempotencyKey
}

func (r routeCall) Record(x route.Exchange) {
	r.c.noteStep(x.Effect)
	if len(r.c.registry.traces) > 0 && x.Response != nil {
		r.c.notes.update(func(n *notes) { n.exchanges = append(n.exchanges[max(len(n.exchanges)+1-maxExchanges, 0):], x) })
	}
	if x.Writes && x.Err != nil && !x.Temporary {
		r.c.notes.update(func(n *notes) { n.wasRefused = true })
	}
}

func (r routeCall) MaxResultBytes() int                           { return r.c.registry.maxResultBytes }
func (r routeCall) Masker() *mask.Masker                          { return r.c.masker }
func (r routeCall) TellBrowser(set []*http.Cookie, drop []string) { r.c.tellBrowser(set, drop) }
func (r routeCall) Warn(text string)                              { r.c.warn(text) }
func (r routeCall) Advise(message string, attributes ...any)      { r.c.advise(message, attributes...) }
func (r routeCall) Report(err error) string                       { return r.c.report(err) }

// fromRoute turns the errors of package route, which cannot import this one, into the public types.
func fromRoute(err error) error {
	switch e := err.(type) { //nolint:errorlint // that package wraps them in nothing else
	case *route.ReplyError:
		_, isDeclared := errors.AsType[route.Refusal](err)
		meaning := fromRoute(e.Err)
		if told, ok := errors.AsType[*Error](meaning); ok && !isDeclared {
			told.effect = e.Effect
		}
		return &routeFailure{&RouteError{Status: e.Response.Status, Body: e.Response.Body}, meaning, isDeclared}
	case *route.Error:
		return &Error{Code: Code(e.Code), Message: e.Message, Status: e.Status, RetryAfterSeconds: e.RetryAfter, Cause: e.Cause}
	case route.Refusal:
		return e.Err
	}
	return err
}

// A routeFailure is a response together with what it means.
type routeFailure struct {
	answer  *RouteError
	meaning error
	// isDeclared reports that the meaning is the application's own, from [ReadReply].
	isDeclared bool
}

// Error leaves out what only the log may have, since a handler may show the text to the agent.
func (f *routeFailure) Error() string {
	if told, ok := errors.AsType[*Error](f.meaning); ok {
		return told.Error()
	}
	return f.answer.Error()
}

func (f *routeFailure) Unwrap() []error { return []error{f.answer, f.meaning} }
