package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
)

// Handle adds the tool that In declares; see [Tool]. The handler receives only
// input that passed In's schema. To fail with a code it returns an [*Error]; to blame one
// field of the input, a [schema.Fault], or several through [errors.Join].
//
// A bad declaration panics, naming the type, the field and the remedy.
func Handle[In, Out any](r *Registry, handler func(context.Context, In) (Out, error), options ...ToolOption) {
	defer skipIfReported()
	t, input, output := reflectTool[In, Out](r, options)
	if handler == nil {
		must(t.declaredBy, errors.New("the handler is nil; pass a function, or use HandlePage"))
	}
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[In]) (json.RawMessage, error) {
		out, err := handler(ctx, in.Value)
		if isFailure(err) {
			return nil, err
		}
		return encode(ctx, output, out)
	})
	must(t.declaredBy, r.add(t))
}

// HandlePage adds a tool that the page implements, with the generated function
// implement. Each call is first authorised, checked and traced on the server, whose
// result is the checked input; the page's function then makes an Out from that.
func HandlePage[In, Out any](r *Registry, options ...ToolOption) {
	defer skipIfReported()
	t, input, output := reflectTool[In, Out](r, options)
	if isMapped(schemaimpl.Input(input)) || isMapped(schemaimpl.Output(output)) {
		must(t.declaredBy, errors.New("the page's function is typed by what the agent sees, so Rename and Fixed cannot stand between them; change the field itself"))
	}
	if t.Form != "" {
		must(t.declaredBy, errors.New("a form posts to the server; use Handle, or remove the form tag"))
	}
	t.Page = true
	t.decode = bind(input, func(_ context.Context, in schema.Decoded[In]) (json.RawMessage, error) { return in.JSON, nil })
	must(t.declaredBy, r.add(t))
}

func isMapped(side schemaimpl.Compiled) bool { return side.HandlerShape() != side.AgentShape() }

// HandleJSON adds a tool that is defined at run time. The handler receives the
// input once it is repaired and validated, and returns anything that encodes as
// JSON. As a definition is data, a bad one is an error and not a panic.
func HandleJSON(r *Registry, def Definition, handler func(context.Context, json.RawMessage) (any, error), options ...ToolOption) error {
	t := &tool{ManifestTool: ManifestTool{Definition: def}, declaredBy: fmt.Sprintf("definition %q", def.Name), hasOpenResult: true}
	r.configure(t, options)
	err := r.compileTool(t, handler)
	if err == nil {
		err = r.add(t)
	}
	if err != nil {
		return fmt.Errorf("webmcp: %s: %w", t.declaredBy, err)
	}
	return nil
}

// anyOutput encodes the results of every tool that is defined at run time.
var anyOutput = sync.OnceValue(func() *schema.Output[any] {
	output, err := schema.NewOutput[any]()
	must("any", err)
	return output
})

// compileTool completes a tool that has only its definition.
func (r *Registry) compileTool(t *tool, handler func(context.Context, json.RawMessage) (any, error)) error {
	if len(t.InputSchema) == 0 {
		t.InputSchema = json.RawMessage(`{"type":"object","properties":{},"additionalProperties":false}`)
	}
	input, output, err := r.compileSchemas(t)
	if err != nil {
		return err
	}
	if handler == nil {
		return errors.New("the handler is nil; pass a function")
	}
	t.decode = bind(input, func(ctx context.Context, in schema.Decoded[json.RawMessage]) (json.RawMessage, error) {
		out, err := handler(ctx, in.JSON)
		if isFailure(err) {
			return nil, err
		}
		return encode(ctx, output, out)
	})
	return nil
}

// compileSchemas checks a tool's definition, and makes its input and its output from that.
func (r *Registry) compileSchemas(t *tool) (*schema.Input[json.RawMessage], *schema.Output[any], error) {
	if err := t.check(); err != nil {
		return nil, nil, err
	}
	input, err := schema.NewInputWith[json.RawMessage](r.input, withSchema[json.RawMessage](t.InputSchema, t.inputRules)...)
	if err != nil {
		return nil, nil, fmt.Errorf("InputSchema: %w", err)
	}
	output := anyOutput()
	if len(t.OutputSchema) > 0 || len(t.resultRules) > 0 {
		output, err = schema.NewOutputWith[any](withSchema[any](t.OutputSchema, t.resultRules)...)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("OutputSchema: %w", err)
	}
	if err := r.describe(t, inputSideOf(input), outputSideOf(output)); err != nil {
		return nil, nil, fmt.Errorf("InputSchema: %w", err)
	}
	return input, output, nil
}

// withSchema adds a rule that gives T a definition's schema, if there is one.
func withSchema[T any](document json.RawMessage, rules []schema.Rule) []schema.Rule {
	if len(document) == 0 {
		return rules
	}
	return append(slices.Clip(rules), schema.Describe[T](string(document)))
}

// reflectTool makes a tool from its types, all but the handler. It panics on a bad declaration.
func reflectTool[In, Out any](r *Registry, options []ToolOption) (*tool, *schema.Input[In], *schema.Output[Out]) {
	t := r.declareTool(reflect.TypeFor[In](), options)
	input, err := schema.NewInputWith[In](r.input, t.inputRules...)
	must(t.declaredBy, err)
	output, err := schema.NewOutputWith[Out](t.resultRules...)
	must(t.declaredBy+"'s result", err)
	t.hasOpenResult = mask.HoldsInterface(reflect.TypeFor[Out]())
	must(t.declaredBy, r.describe(t, inputSideOf(input), outputSideOf(output)))
	if t.inputFiles.Room() > 0 { // Only now is it known how large the input may be.
		input, err = schema.NewInputWith[In](r.inputOptions(t), t.inputRules...)
		must(t.declaredBy, err)
	}
	return t, input, output
}

// declareTool starts a tool from what its type's tags and comment say, and its options.
func (r *Registry) declareTool(input reflect.Type, options []ToolOption) *tool {
	info, undeclared := declare(input)
	t := &tool{ManifestTool: info, declaredBy: input.String(), inputType: input}
	if t.Description == "" {
		t.Description = commentsOf(input).Doc
	}
	r.configure(t, options)
	if _, embedsTool := embeddedTool(input); embedsTool || t.Name == "" { // Named can stand in for the tags
		must(t.declaredBy, undeclared)
	}
	if t.Form != "" && t.Confirm && !t.Asks {
		must(t.declaredBy, errors.New(`a form has no plain confirmation dialog; use form:"review" or ConfirmWith, and not confirm`))
	}
	if err := t.check(); err != nil {
		if t.Description == "" && t.Name != "" {
			err = fmt.Errorf("%w; or write a doc comment on the type, run webmcp-gen -comments, and build with the file that it writes", err)
		}
		must(t.declaredBy+": field Tool", err)
	}
	return t
}

// configure applies a tool's options, before its schemas are made.
func (r *Registry) configure(t *tool, options []ToolOption) {
	r.ready()
	t.inputRules, t.resultRules = r.typeRules(), r.typeRules()
	for _, option := range options {
		option(t)
	}
	if !t.Hints.ReadOnly {
		t.inputRules = append(t.inputRules, schemaimpl.ForWrite())
	}
}

// bind returns a tool's decode function, which hides the type of its input from the stages.
func bind[In any](input *schema.Input[In], run func(context.Context, schema.Decoded[In]) (json.RawMessage, error)) func([]byte) (invocation, error) {
	return func(data []byte) (invocation, error) {
		in, err := input.Decode(data)
		if err != nil {
			return invocation{}, err
		}
		value, own := in.Value, in.JSON // capturing all of in would cost an allocation
		return invocation{in.Sent, own, in.Repairs, func(ctx context.Context) (json.RawMessage, error) {
			return run(ctx, schema.Decoded[In]{Value: value, JSON: own})
		}}, nil
	}
}

// An unsendableError means that the handler succeeded but its result is lost.
type unsendableError struct{ error }

// encode writes a handler's result. Any error is an unsendableError.
func encode[Out any](ctx context.Context, output *schema.Output[Out], out Out) (data json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil { // in a MarshalJSON method
			err = panicError(cause)
		}
		if err != nil {
			err = unsendableError{fmt.Errorf("encoding the result: %w", err)}
		}
	}()
	// Only the value can say which fields behind an interface are secret.
	if c := activeCallFrom(ctx); c.traced && c.tool.hasOpenResult {
		c.masker.Declare(c.tool.maskFields())
		c.masker.DeclareIn(out, schemaimpl.Output(output).SecretsOf)
	}
	return output.Encode(out)
}
