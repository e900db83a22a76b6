package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// HandleRoute adds the tool that In declares in front of a route that the
// application already has. Each call becomes a request to handler, in process, with
// the caller's headers and cookies; pass the handler with its middleware around it.
//
//	webmcp.HandleRoute[UpdateGoal, Goal](r, "POST /api/goals/{id}?notify={notify}", mux)
//
// A field named in braces goes into the path or the query, escaped; {name...} may
// hold slashes. The others form a JSON body, or for GET, HEAD and DELETE join the
// query. A field in braces after the path, as in "POST /books {book}", is the whole body.
// A body that holds a [File] is sent as multipart/form-data.
//
// A 2xx response is decoded as JSON into Out, or taken as text if Out is a string; if it
// does not fit Out, the result has a warning. Any other becomes an [*Error]: the message
// of a 4xx reaches the agent, that of a 5xx only the log.
//
// If In does not embed [Tool], name the tool with [Define]; a GET or a HEAD then starts out read-only.
// For a route that takes a form, see [SendForm] and [AcceptRedirect]; for one that shows a page, [ReturnText].
func HandleRoute[In, Out any](r *Registry, pattern string, handler http.Handler, options ...ToolOption) {
	_, hasTags := embeddedTool(reflect.TypeFor[In]())
	if method, _, _ := strings.Cut(pattern, " "); !hasTags && (method == http.MethodGet || method == http.MethodHead) {
		options = append([]ToolOption{func(t *tool) { t.Hints.ReadOnly = true }}, options...)
	}
	t, input, output := reflectTool[In, Out](r, options)
	mapping, err := route.Parse(pattern, t.input, t.routeOptions())
	must(t.declaredBy, err)
	for _, warning := range mapping.Warnings {
		r.log().Warn("webmcp: "+warning, "tool", t.Name)
	}
	target, err := r.routeTool(t, mapping, handler)
	must(t.declaredBy, err)
	target.read = func(ctx context.Context, reply route.Reply) (json.RawMessage, []string, error) {
		var out Out
		var missing []string
		switch text, wantsText := any(&out).(*string); {
		case wantsText && reply.Location != "":
			*text, _, _ = strings.Cut(reply.Location, "?")
		case wantsText && !reply.SaysJSON():
			*text = string(reply.Body)
		case len(reply.Body) == 0 || reply.IsUnwanted(target.options, output.Shape()):
			missing = route.Missing(nil, output.Shape())
		default:
			decoded, err := output.Decode(reply.Body)
			if err != nil {
				return nil, nil, err
			}
			out, missing = decoded, route.Missing(reply.Body, output.Shape())
		}
		data, err := encode(ctx, output, out)
		return data, missing, err
	}
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[In]) (json.RawMessage, error) {
		return target.call(ctx, in.JSON)
	})
	must(t.declaredBy, r.add(t))
}

func init() { route.Registrar = registrar{} }

// A registrar has a method, where a function would do, because the linker drops a method that no interface asks for.
type registrar struct{}

// HandleOperation is to [HandleRoute] what [HandleJSON] is to [Handle]. Package openapi calls it.
func (registrar) HandleOperation(r *Registry, def Definition, op route.Operation, handler http.Handler, options []ToolOption) error {
	t := &tool{ManifestTool: ManifestTool{Definition: def}, declaredBy: "the operation " + op.Mapping.String()}
	r.configure(t, options)
	t.Secrets = op.ResultSecrets
	input, output, err := r.compileSchemas(t)
	if err != nil {
		return err
	}
	if err := op.Mapping.Apply(t.routeOptions(), t.input); err != nil {
		return err
	}
	target, err := r.routeTool(t, op.Mapping, handler)
	if err != nil {
		return err
	}
	if op.OnlyRedirects && t.writes() && !target.options.AcceptsRedirect {
		return errors.New("it answers only with a redirect; add webmcp.AcceptRedirect, which tells that from one to the sign-in page")
	}
	target.returnsLocation = op.OnlyRedirects
	target.read = func(ctx context.Context, reply route.Reply) (json.RawMessage, []string, error) {
		result, err := op.Result(reply)
		if err != nil {
			return nil, nil, err
		}
		data, err := encode[any](ctx, output, result)
		return data, route.Missing(result, output.Shape()), err
	}
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[json.RawMessage]) (json.RawMessage, error) {
		if err := op.Check(in.JSON); err != nil {
			return nil, err
		}
		return target.call(ctx, in.JSON)
	})
	return r.add(t)
}

// A routeTarget is the route behind a tool.
type routeTarget struct {
	registry *Registry
	mapping  *route.Mapping
	options  *route.Options
	handler  http.Handler
	// returnsLocation marks a route whose result is where it redirects to.
	returnsLocation bool
	// read makes the result from a reply, and names the fields that the reply failed to give.
	read func(context.Context, route.Reply) (data json.RawMessage, missing []string, err error)
}

// routeTool marks a tool as a route's, and fits its output schema to the route's options.
func (r *Registry) routeTool(t *tool, mapping *route.Mapping, handler http.Handler) (*routeTarget, error) {
	t.isRoute = true
	options := t.routeOptions()
	if options.Text != nil && t.output.Kind() != "string" {
		return nil, errors.New("ReturnText gives a string, and the tool's result is not one; make it a string, or remove the option")
	}
	if names := options.ReturnedHeaders; len(names) > 0 {
		t.OutputSchema = route.SchemaWithHeaders(names, t.output)
		t.output, _ = shape.Parse(t.OutputSchema) // it has just been written
	}
	return &routeTarget{registry: r, mapping: mapping, options: options, handler: handler}, nil
}

// call sends a validated input to the route, and returns the tool's result.
func (target *routeTarget) call(ctx context.Context, input json.RawMessage) (json.RawMessage, error) {
	if target.handler == nil { // webmcp-gen declares the tools with none, so only a call can tell
		return nil, fmt.Errorf("the handler of %s is nil; pass the application's router", target.mapping)
	}
	c := activeCallFrom(ctx)
	req, err := target.mapping.Request(ctx, input, c.Request, target.options)
	if err != nil {
		return nil, err
	}
	// A router may rewrite the URL of the request that it is given.
	sent := req.Clone(ctx)
	// The result may keep only a part of the response, so that may be larger.
	response := recorder.New(8*target.registry.maxResultBytes + c.tool.resultFiles.Room())
	target.handler.ServeHTTP(response, req)
	for _, cookie := range (&http.Response{Header: response.Header()}).Cookies() {
		SetCookie(ctx, cookie)
	}
	reply, err := target.judge(c, sent, response)
	if err != nil {
		return nil, err
	}
	content, hasText := reply, true
	if target.options.Text != nil && reply.Location == "" {
		content, hasText = reply.AsText(target.options)
	}
	data, missing, err := target.read(ctx, content)
	if err != nil {
		return nil, target.unreadable(err)
	}
	if names := target.options.ReturnedHeaders; len(names) > 0 {
		data = reply.WithHeaders(names, data)
	}
	if len(missing) > 0 {
		return data, target.warnOfMisfit(c, missing)
	}
	if !hasText {
		return data, resultWarning("The site's page has nothing of what this tool reads. There may be nothing to show, or it may be another page, such as one to sign in.")
	}
	return data, nil
}

func (target *routeTarget) unreadable(err error) error {
	return unsendableError{fmt.Errorf("reading the response of %s: %w", target.mapping, err)}
}

// warnOfMisfit logs the fields that a reply failed to give, and tells the agent not to trust them.
func (target *routeTarget) warnOfMisfit(c *activeCall, missing []string) resultWarning {
	fields := cut(strings.Join(missing, ", "), 200)
	id := target.registry.report(c, fmt.Errorf("the response of %s does not fit the tool's result: it has no %s. "+
		"Match the result's type or document to the route's JSON, and mark with omitempty what the route may leave out", target.mapping, fields))
	return resultWarning("The call succeeded, but the site's reply did not have these fields, so do not rely on them: " + fields + " (ID " + id + ").")
}
