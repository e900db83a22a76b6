package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema"
)

// Handle adds the tool that In declares; see [Tool]. The handler receives only
// input that passed In's schema. To fail with a code it returns an [*Error]; to blame one
// field of the input, a [schema.Fault].
//
// A bad declaration panics, naming the type, the field and the remedy.
func Handle[In, Out any](r *Registry, handler func(context.Context, In) (Out, error), options ...ToolOption) {
	t, input, output := reflectTool[In, Out](r)
	if handler == nil {
		must(t.declaredBy, errors.New("the handler is nil; pass a function, or use HandlePage"))
	}
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[In]) (json.RawMessage, error) {
		out, err := handler(ctx, in.Value)
		if err != nil {
			return nil, err
		}
		return encode(output, out)
	})
	r.add(t, options)
}

// HandlePage adds a tool that the page implements, with the generated function
// implement. Each call is first authorised, checked and traced on the server, whose
// result is the checked input; the page's function then makes an Out from that.
func HandlePage[In, Out any](r *Registry, options ...ToolOption) {
	t, input, _ := reflectTool[In, Out](r)
	if t.Page = true; t.Form != "" {
		must(t.declaredBy, errors.New("a form posts to the server; use Handle, or remove the form tag"))
	}
	t.decode = bind(input, func(_ context.Context, in schema.Decoded[In]) (json.RawMessage, error) { return in.JSON, nil })
	r.add(t, options)
}

// HandleJSON adds a tool that is defined at run time. The handler receives the
// input once it is repaired and validated, and returns anything that encodes as
// JSON. As a definition is data, a bad one is an error and not a panic.
func HandleJSON(r *Registry, def Definition, handler func(context.Context, json.RawMessage) (any, error), options ...ToolOption) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	t := &tool{ManifestTool: ManifestTool{Definition: def}, declaredBy: fmt.Sprintf("definition %q", def.Name)}
	must(t.declaredBy, def.check())
	if handler == nil {
		must(t.declaredBy, errors.New("the handler is nil; pass a function"))
	}
	output, err := schema.NewOutput[any]()
	must(t.declaredBy, err)
	if len(def.InputSchema) == 0 {
		def.InputSchema = json.RawMessage(`{"type":"object","properties":{},"additionalProperties":false}`)
	}
	if len(def.OutputSchema) == 0 {
		def.OutputSchema = output.Schema()
	}
	input, err := schema.Compile(def.InputSchema, r.input)
	must(t.declaredBy+": InputSchema", err)
	must(t.declaredBy+": InputSchema", checkObject(def.InputSchema))
	result, err := schema.Compile(def.OutputSchema, r.input)
	must(t.declaredBy+": OutputSchema", err)
	must(t.declaredBy, t.describe(input.Schema(), result.Schema(), slices.Concat(input.Secrets(), result.Secrets())))
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[json.RawMessage]) (json.RawMessage, error) {
		out, err := handler(ctx, in.JSON)
		if err != nil {
			return nil, err
		}
		return encode(output, out)
	})
	r.add(t, options)
	return nil
}

func reflectTool[In, Out any](r *Registry) (*tool, *schema.Input[In], *schema.Output[Out]) {
	name := reflect.TypeFor[In]().String()
	info, err := declare(reflect.TypeFor[In]())
	must(name, err)
	input, err := schema.NewInput[In](r.input)
	must(name, err)
	output, err := schema.NewOutput[Out]()
	must(name+"'s result", err)
	must(name, info.describe(input.Schema(), output.Schema(), slices.Concat(input.Secrets(), output.Secrets())))
	must(name, checkObject(info.InputSchema))
	for _, warning := range input.Warnings() {
		r.log().Warn("webmcp: "+warning, "tool", info.Name)
	}
	return &tool{ManifestTool: info, declaredBy: name}, input, output
}

func checkObject(inputSchema json.RawMessage) error {
	var root struct{ Type any }
	if json.Unmarshal(inputSchema, &root) != nil || root.Type != "object" {
		return errors.New(`a tool's input must be of type "object"; put the value in a named field`)
	}
	return nil
}

func must(declaredBy string, err error) {
	if err != nil {
		panic(fmt.Sprintf("webmcp: %s: %v", declaredBy, err))
	}
}

func bind[In any](input *schema.Input[In], run func(context.Context, schema.Decoded[In]) (json.RawMessage, error)) func([]byte) (invocation, error) {
	return func(data []byte) (invocation, error) {
		in, err := input.Decode(data)
		if err != nil {
			return invocation{}, err
		}
		return invocation{in.JSON, in.Repairs, func(ctx context.Context) (json.RawMessage, error) { return run(ctx, in) }}, nil
	}
}

// An unsendableError means that the handler succeeded but its result is lost.
type unsendableError struct{ error }

func encode[Out any](output *schema.Output[Out], out Out) (data json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil { // in a MarshalJSON method
			err = panicError(cause)
		}
		if err != nil {
			err = unsendableError{fmt.Errorf("encoding the result: %w", err)}
		}
	}()
	return output.Encode(out)
}
