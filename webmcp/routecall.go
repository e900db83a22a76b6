package webmcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
	"github.com/gowebmcp/sdk/webmcp/internal/unset"
)

// A Route is one of the application's own routes, for a handler to call. Use it where a tool is
// more than [HandleRoute] can make of one: two steps, a converted value, a shortened text, or a
// status with its own meaning. It is safe for concurrent use.
type Route[In, Out any] struct {
	target *routeTarget
	input  *schema.Input[In]
	output *schema.Output[Out]
	// secrets is nil if the route has no secret field.
	secrets *mask.Fields
}

// NewRoute declares a route, by the patterns of [HandleRoute]. It takes the options that are
// about a route, such as [SendForm] and [MergeFrom], and rules in [ForInput] and [ForResult].
// It panics on any other option, and on a bad declaration.
func NewRoute[In, Out any](pattern string, handler http.Handler, options ...ToolOption) *Route[In, Out] {
	declaredBy := fmt.Sprintf("NewRoute(%q)", pattern)
	t := &tool{}
	for i, option := range options {
		var alone tool
		option(&alone)
		if alone.route == nil && alone.inputRules == nil && alone.resultRules == nil || alone.routeOptions().ReturnedHeaders != nil {
			must(declaredBy, fmt.Errorf("option %d is for a tool, and not for a route; give it to the tool that calls this one", i+1))
		}
		option(t)
	}
	fields, err := schema.NewInputWith[In](schema.Options{}, append(t.inputRules, schemaimpl.ForRoute(route.Placeholders(pattern)))...)
	must(declaredBy, err)
	if fields.Shape().Kind() != "object" {
		must(declaredBy, fmt.Errorf("its input is a %v, which has no fields to send; use a struct", reflect.TypeFor[In]()))
	}
	input, _ := fields.Unmapped()
	output, err := schema.NewOutputWith[Out](t.resultRules...)
	must(declaredBy+"'s result", err)
	mapping, err := route.Parse(pattern, input.Shape(), t.routeOptions())
	must(declaredBy, err)
	if len(mapping.Warnings) > 0 {
		must(declaredBy, errors.New(mapping.Warnings[0]))
	}
	limits, err := files.ReadLimits(output.Shape())
	must(declaredBy, err)

	secrets := slices.Concat(fields.Secrets(), output.Secrets())
	target := &routeTarget{Operation: route.Operation{Mapping: mapping}, handler: handler, writes: !mapping.IsRead(), roomForFiles: limits.Room()}
	must(declaredBy, target.fit(t.routeOptions(), input.Shape(), output.HandlerShape(), secrets))
	declared := &Route[In, Out]{target: target, input: input, output: output}
	if len(secrets) > 0 {
		declared.secrets = mask.NewFields(secrets, input.Shape(), output.HandlerShape())
	}
	return declared
}

// Call sends the route a request for the caller of the call that ctx belongs to, with that
// caller's headers and cookies. Each write gets an idempotency key of its own. An optional field that is
// nil, or a [schema.Nullable] that is not present, is left out.
//
// A handler can return the error as it is, and the agent is told what [HandleRoute] would tell it.
// If the handler fails after one of its writes has succeeded, the agent is told that too. To
// give a response another meaning, find the [*RouteError] with [errors.As].
func (r *Route[In, Out]) Call(ctx context.Context, in In) (Out, error) {
	var none Out
	c := activeCallFrom(ctx)
	if c == nil {
		c = New().begin(ctx, Call{}, entry{})
	}
	input, err := r.input.Encode(in)
	if err != nil {
		return none, fmt.Errorf("encoding the input of %s: %w", r.target.Mapping, err)
	}
	input = unset.DropNulls(r.input.Shape(), in, input)
	if r.secrets != nil {
		c.masker.Declare(r.secrets)
		c.masker.Learn(input, r.input.Shape())
	}
	response, err := r.target.call(ctx, c, input)
	if err != nil || response.Status == http.StatusNotModified {
		return none, err
	}
	c.masker.Learn(response.Body, r.output.HandlerShape())
	return decodeResponse(c, r.target, r.output, r.target.contentOf(c, response))
}

// A RouteError is a route's response that does not mean success. [errors.As] finds it in the
// error of [Route.Call], and in the one that [WithErrorMapper] is given for any route.
type RouteError struct {
	Status int
	// Body is as the route wrote it, and may hold what no agent should read.
	Body []byte
}

func (e *RouteError) Error() string { return fmt.Sprintf("the route answered %d", e.Status) }
