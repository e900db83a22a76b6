package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
	"github.com/gowebmcp/sdk/webmcp/internal/unset"
)

// HandleRoute adds the tool that In declares in front of a route that the
// application already has. Each call becomes a request to handler, in process, with
// the caller's headers and cookies; pass the handler with its middleware around it.
//
//	webmcp.HandleRoute[UpdateGoal, Goal](r, "POST /api/goals/{id}?notify={notify}", mux)
//
// A field named in braces goes into the path or the query, escaped. {name...} may hold
// slashes, and {name=memos/*} must fit that template. The others form a JSON body, or for GET,
// HEAD and DELETE join the query. A field in braces after the path, as in "POST /books {book}",
// is the whole body. A DELETE whose path does not end in a field must say where its filter goes: name
// each field in the query, as in "DELETE /tasks?ids={ids}", or send them as JSON with [SendAs].
// A body that holds a [File] is sent as multipart/form-data.
//
// A response is decoded as JSON into Out, or taken whole if Out is a string or a [File]. A field
// that it lacks is named in the result's warning. A write is reported as done only if the response
// shows that it was, and as refused only if it shows that; anything else is [CodeOutcomeUnknown].
// The message of a 4xx reaches the agent, that of a 5xx only the log.
//
// If In does not embed [Tool], name the tool with [Named]; a GET or a HEAD then starts out read-only.
// For a route that takes a form, see [SendForm] and [AcceptRedirect]; for one that shows a page,
// [ReturnText]; for one that replaces a whole record, [MergeFrom] and [SafeToOmit]; for one that wraps its replies, [ReadReply].
func HandleRoute[In, Out any](r *Registry, pattern string, handler http.Handler, options ...ToolOption) {
	defer skipIfReported()
	_, hasTags := embeddedTool(reflect.TypeFor[In]())
	if method, _, _ := strings.Cut(pattern, " "); !hasTags && (method == http.MethodGet || method == http.MethodHead) {
		options = append([]ToolOption{ReadOnly()}, options...)
	}
	t, input, output := reflectTool[In, Out](r, append(slices.Clip(options), func(t *tool) {
		t.inputRules = append(t.inputRules, schemaimpl.ForRoute(route.Placeholders(pattern+" "+t.routeOptions().MergeFrom)))
	}))
	mapping, err := route.Parse(pattern, schemaimpl.Input(input).HandlerShape(), t.routeOptions())
	must(t.declaredBy, err)
	if hasTags && mapping.IsRead() && t.writes() && !t.Hints.Consequential && !t.Confirm {
		t.warn(`%s is taken for a write, since the tool has no hint; add hints:"readonly", or "consequential" if it does change something`, mapping)
	}
	target := &route.Target{Operation: route.Operation{Mapping: mapping}, Handler: handler, ResultShape: schemaimpl.Output(output).HandlerShape()}
	must(t.declaredBy, addRouteTool(r, t, target, input, func(c *activeCall, response *route.Response) (json.RawMessage, error) {
		out, err := route.Decode(target, routeCall{c}, output, response)
		if err != nil {
			return nil, err
		}
		return encode(&c.ctx, output, out)
	}))
}

// addOperation is [HandleRoute] for an operation that a document describes.
func (r *Registry) addOperation(def Definition, op route.Operation, handler http.Handler, options []ToolOption) error {
	t := &tool{ManifestTool: ManifestTool{Definition: def}, declaredBy: "the operation " + op.Mapping.String()}
	r.configure(t, options)
	t.inputRules = append(t.inputRules, schemaimpl.Describe[json.RawMessage](op.Input))
	t.resultRules = append(t.resultRules, schemaimpl.Describe[any](op.Output))
	input, output, err := r.compileSchemas(t)
	if err != nil {
		return err
	}
	if err := op.Mapping.Apply(t.routeOptions(), schemaimpl.Input(input).HandlerShape()); err != nil {
		return err
	}
	if op.OnlyRedirects && t.writes() && !t.route.AcceptsRedirect {
		return errors.New("it answers only with a redirect; add webmcp.AcceptRedirect, which tells that from one to the sign-in page")
	}
	target := &route.Target{Operation: op, Handler: handler, ResultShape: schemaimpl.Output(output).HandlerShape()}
	return addRouteTool(r, t, target, input, func(c *activeCall, response *route.Response) (json.RawMessage, error) {
		result, err := target.DecodeJSON(routeCall{c}, response)
		if err != nil {
			return nil, err
		}
		return encode[any](&c.ctx, output, result)
	})
}

// addRouteTool binds a tool to its route. The function read makes the result from a response that means success.
func addRouteTool[In any](r *Registry, t *tool, target *route.Target, input *schema.Input[In], read func(*activeCall, *route.Response) (json.RawMessage, error)) error {
	t.target = target
	t.Hints.Consequential = t.Hints.Consequential || t.writes() && target.Mapping.Method == http.MethodDelete
	target.Options, target.InputShape, target.Writes, target.RoomForFiles = t.routeOptions(), schemaimpl.Input(input).HandlerShape(), t.writes(), t.resultFiles.Room()
	if err := target.Init(t.Secrets); err != nil {
		return err
	}
	headers := target.Options.ReturnedHeaders
	if len(headers) > 0 {
		t.output = route.SchemaWithHeaders(headers, t.output)
		t.OutputSchema = t.output.Document()
	}
	run := func(ctx context.Context, input json.RawMessage) (json.RawMessage, error) {
		c := activeCallFrom(ctx)
		response, err := target.Call(ctx, routeCall{c}, input)
		if err != nil || response.Status == http.StatusNotModified {
			return nil, fromRoute(err)
		}
		switch data, err := read(c, response); {
		case err != nil && target.Writes:
			return nil, unsendableError{err}
		case err == nil && len(headers) > 0:
			return response.WithHeaders(headers, data), nil
		default:
			return data, fromRoute(err)
		}
	}
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[In]) (json.RawMessage, error) { return run(ctx, in.JSON) })
	if err := publishUpdate(t, input, r.inputOptions(t), run); err != nil {
		return err
	}
	return r.add(t)
}

// A Route is one of the application's own routes, for a handler to call. Use it where a tool is
// more than [HandleRoute] can make of one: two steps, a converted value, a shortened text, or a
// status with its own meaning. It is safe for concurrent use.
type Route[In, Out any] struct {
	target *route.Target
	input  *schema.Input[In]
	output *schema.Output[Out]
	// secrets is nil if the route has no secret field.
	secrets *mask.Fields
}

// NewRoute declares a route, by the patterns of [HandleRoute]. It takes the options that are
// about a route, such as [SendForm] and [MergeFrom], and rules in [ForInput] and [ForResult].
// It panics on any other option, and on a bad declaration.
func NewRoute[In, Out any](pattern string, handler http.Handler, options ...ToolOption) *Route[In, Out] {
	defer skipIfReported()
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
	fields, err := schema.NewInputWith[In](schema.Options{}, append(t.inputRules, schemaimpl.ForRoute(nil), schemaimpl.ForProgram())...)
	must(declaredBy, err)
	if schemaimpl.Input(fields).AgentShape().Kind() != "object" {
		must(declaredBy, fmt.Errorf("its input is a %v, which has no fields to send; use a struct", reflect.TypeFor[In]()))
	}
	input, _ := schemaimpl.Input(fields).Unmapped()
	output, err := schema.NewOutputWith[Out](t.resultRules...)
	must(declaredBy+"'s result", err)
	must(declaredBy, cmp.Or(
		refuseRules("ForInput", schemaimpl.Input(fields), "Rename", "Description", "Annotate"),
		refuseRules("ForResult", schemaimpl.Output(output), "Rename", "Description", "Annotate", "Omit", "Only"),
	))
	sent, reply := schemaimpl.Input(input).AgentShape(), schemaimpl.Output(output).HandlerShape()
	mapping, err := route.Parse(pattern, sent, t.routeOptions())
	must(declaredBy, err)
	limits, err := files.ReadLimits(reply)
	must(declaredBy, err)

	secrets := slices.Concat(fields.Secrets(), output.Secrets())
	target := &route.Target{
		Operation: route.Operation{Mapping: mapping}, Options: t.routeOptions(), Handler: handler,
		InputShape: sent, ResultShape: reply, Writes: !mapping.IsRead(), RoomForFiles: limits.Room(),
	}
	must(declaredBy, target.Init(secrets))
	declared := &Route[In, Out]{target: target, input: input, output: output}
	if len(secrets) > 0 {
		declared.secrets = mask.NewFields(secrets, sent, reply)
	}
	return declared
}

// refuseRules fails if a route was given a rule that is only about what an agent sees.
func refuseRules(option string, side schemaimpl.Compiled, rules ...string) error {
	for _, rule := range side.FieldRules() {
		if slices.Contains(rules, rule) {
			return fmt.Errorf("in %s: %s is about what an agent sees, and a route is called by your handler; give the rule to the tool that calls it", option, rule)
		}
	}
	return nil
}

// Call sends the route a request for the caller of the call that ctx belongs to, with that
// caller's headers and cookies. Each write gets an idempotency key of its own. An optional field that is
// nil, or a [schema.Nullable] that is not present, is left out.
//
// A handler can return the error as it is, and the agent is told what [HandleRoute] would tell it.
// If the handler fails after one of its writes has succeeded, or may have, the agent is told that too. To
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
	input = unset.DropNulls(r.target.InputShape, in, input)
	if r.secrets != nil {
		c.masker.Declare(r.secrets)
		c.masker.Learn(input, r.target.InputShape)
	}
	response, err := r.target.Call(ctx, routeCall{c}, input)
	if err != nil || response.Status == http.StatusNotModified {
		return none, fromRoute(err)
	}
	c.masker.Learn(response.Body, r.target.ResultShape)
	out, err := route.Decode(r.target, routeCall{c}, r.output, response)
	return out, fromRoute(err)
}

// A RouteError is a route's response that does not mean success. A route that panics has answered 500. [errors.As] finds it in the
// error of [Route.Call], and in the one that [WithErrorMapper] is given for any route.
type RouteError struct {
	Status int
	// Body is as the route wrote it, and may hold what no agent should read.
	Body []byte
}

func (e *RouteError) Error() string { return fmt.Sprintf("the route answered %d", e.Status) }
