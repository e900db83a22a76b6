package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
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
// is the whole body. A body that holds a [File] is sent as multipart/form-data.
//
// A response is decoded as JSON into Out, or taken whole if Out is a string or a [File]. If it
// does not fit Out, the result has a warning. A write is reported as done only if the response
// shows that it was, and as refused only if it shows that; anything else is [CodeOutcomeUnknown].
// The message of a 4xx reaches the agent, that of a 5xx only the log.
//
// If In does not embed [Tool], name the tool with [Named]; a GET or a HEAD then starts out read-only.
// For a route that takes a form, see [SendForm] and [AcceptRedirect]; for one that shows a page,
// [ReturnText]; for one that replaces a whole record, [MergeFrom].
func HandleRoute[In, Out any](r *Registry, pattern string, handler http.Handler, options ...ToolOption) {
	_, hasTags := embeddedTool(reflect.TypeFor[In]())
	if method, _, _ := strings.Cut(pattern, " "); !hasTags && (method == http.MethodGet || method == http.MethodHead) {
		options = append([]ToolOption{ReadOnly()}, options...)
	}
	t, input, output := reflectTool[In, Out](r, append(slices.Clip(options), ForInput(schemaimpl.ForRoute(route.Placeholders(pattern)))))
	mapping, err := route.Parse(pattern, handlerShape(input), t.routeOptions())
	must(t.declaredBy, err)
	if hasTags && mapping.IsRead() && t.writes() && !t.Hints.Consequential && !t.Confirm {
		t.warn(`%s is taken for a write, since the tool has no hint; add hints:"readonly", or "consequential" if it does change something`, mapping)
	}
	target := &routeTarget{Operation: route.Operation{Mapping: mapping}, handler: handler}
	must(t.declaredBy, addRouteTool(r, t, target, input, output.HandlerShape(), func(c *activeCall, response *route.Response) (json.RawMessage, error) {
		out, err := decodeResponse(c, target, output, response)
		if err != nil {
			return nil, err
		}
		return encode(&c.ctx, output, out)
	}))
}

// HandleOperation is how packages openapi and protobuf add their tools. No other package can
// make its op, and it may change in any release.
func HandleOperation(r *Registry, def Definition, op route.Operation, handler http.Handler, options ...ToolOption) error {
	t := &tool{ManifestTool: ManifestTool{Definition: def}, declaredBy: "the operation " + op.Mapping.String()}
	r.configure(t, options)
	t.inputRules = append(t.inputRules, schemaimpl.Describe[json.RawMessage](op.Input))
	t.resultRules = append(t.resultRules, schemaimpl.Describe[any](op.Output))
	input, output, err := r.compileSchemas(t)
	if err != nil {
		return err
	}
	if err := op.Mapping.Apply(t.routeOptions(), handlerShape(input)); err != nil {
		return err
	}
	if op.OnlyRedirects && t.writes() && !t.route.AcceptsRedirect {
		return errors.New("it answers only with a redirect; add webmcp.AcceptRedirect, which tells that from one to the sign-in page")
	}
	target := &routeTarget{Operation: op, handler: handler}
	return addRouteTool(r, t, target, input, output.HandlerShape(), func(c *activeCall, response *route.Response) (json.RawMessage, error) {
		result, err := op.Result(response)
		if err != nil {
			return nil, target.unreadable(response, err)
		}
		if op.Response != nil {
			target.warnOfMisfit(c, response.Body)
		} else {
			target.warnOfMisfit(c, result)
		}
		return encode[any](&c.ctx, output, result)
	})
}

// addRouteTool binds a tool to its route. The function read makes the result from a response that means success.
func addRouteTool[In any](r *Registry, t *tool, target *routeTarget, input *schema.Input[In], result *shape.Shape, read func(*activeCall, *route.Response) (json.RawMessage, error)) error {
	t.isRoute, t.Deletes = true, target.Mapping.Method == http.MethodDelete
	target.writes, target.isWholeTool, target.roomForFiles = t.writes(), true, t.resultFiles.Room()
	if err := target.fit(t.routeOptions(), handlerShape(input), result, t.Secrets); err != nil {
		return err
	}
	for _, warning := range target.Mapping.Warnings {
		t.warn("%s", warning)
	}
	r.warnOfWhatIsNotSent(t, target)
	if names := target.options.ReturnedHeaders; len(names) > 0 {
		t.output = route.SchemaWithHeaders(names, t.output)
		t.OutputSchema = t.output.Document()
	}
	run := func(ctx context.Context, input json.RawMessage) (json.RawMessage, error) {
		c := activeCallFrom(ctx)
		response, err := target.call(ctx, c, input)
		if err != nil || response.Status == http.StatusNotModified {
			return nil, err
		}
		if target.Ignored != nil {
			if fields := target.Ignored(input, response.Body); len(fields) > 0 {
				c.warn("The site's reply shows other values than were sent for these fields, so it may have ignored them: " + strings.Join(fields, ", ") + ".")
			}
		}
		data, err := read(c, target.contentOf(c, response))
		if names := target.options.ReturnedHeaders; err == nil && len(names) > 0 {
			data = response.WithHeaders(names, data)
		}
		return data, err
	}
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[In]) (json.RawMessage, error) { return run(ctx, in.JSON) })
	t.tryRequest = func(c *activeCall, input json.RawMessage) error {
		from := c.sender()
		from.Key = "stands for the key"
		_, err := target.request(from, update{input: input})
		return err
	}
	if err := takeUpdates(t, target, input, r.inputOptions(t), run); err != nil {
		return err
	}
	return r.add(t)
}

// handlerShape describes an input by the route's own names, with its fixed fields.
func handlerShape[In any](input *schema.Input[In]) *shape.Shape {
	own, _ := input.Unmapped()
	return own.Shape()
}

// warnOfWhatIsNotSent is for rules after which a route may not get what it expects.
func (r *Registry) warnOfWhatIsNotSent(t *tool, target *routeTarget) {
	for path, s := range target.input.Walk() {
		for _, name := range s.Unmet {
			if field := rulePath(path, name); !target.Mapping.IsFromRecord(s, field) {
				t.warn("a rule leaves out %q, which the route requires, so it is never sent; "+
					"give it a value with schema.Fixed, or say that it needs none with schema.Optional", field)
			}
		}
		// This may be just what was meant, and always is for a URL, which has no JSON form of its own.
		if from := s.ConvertedFrom; from != nil && from != reflect.TypeFor[url.URL]() && from != reflect.TypeFor[*url.URL]() {
			r.log().Warn(fmt.Sprintf("webmcp: the route gets input%s as the agent sends it, and not as a %s writes itself, since Convert only says how a value travels; "+
				"give the field the type that the route reads, or convert it in a handler that calls NewRoute", path, from), "tool", t.Name)
		}
	}
}

// decodeResponse reads a response that means success into a Go value.
func decodeResponse[Out any](c *activeCall, target *routeTarget, output *schema.Output[Out], response *route.Response) (out Out, err error) {
	text, wantsText := any(&out).(*string)
	switch {
	case wantsText && response.Location != "":
		*text, _, _ = strings.Cut(response.Location, "?")
	case wantsText && !response.SaysJSON():
		*text, err = response.Text()
	case files.Is(target.result) && !response.DescribesFile():
		var file json.RawMessage
		if file, err = response.File().Encode(); err == nil {
			out, err = output.Decode(file)
		}
	case len(response.Body) == 0 || response.IsUnwanted(target.options, target.result):
		target.warnOfMisfit(c, nil)
	default:
		if out, err = output.Decode(response.Body); err == nil {
			target.warnOfMisfit(c, response.Body)
		}
	}
	if err != nil {
		return out, target.unreadable(response, fmt.Errorf("reading it into a %T: %w", out, err))
	}
	return out, nil
}
