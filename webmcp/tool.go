package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A tool is what the registry holds for one name.
type tool struct {
	// ManifestTool lacks its versions and its types, which functions return.
	ManifestTool
	// declaredBy names the type or the definition, for messages to the programmer.
	declaredBy string
	inputType  reflect.Type
	// badOption says why an option cannot take effect, which fails the declaration.
	badOption error
	// mistakes are those in the tool's set-up that it works in spite of.
	mistakes []string
	// input describes the whole input, with the fields that a scope fills in.
	input  *shape.Shape
	output *shape.Shape
	// agentsPath turns the path of a field, as the handler has it, into the agent's.
	agentsPath func(string) string
	// inputFiles and resultFiles are nil if the input or the result has no [File].
	inputFiles, resultFiles *files.Limits
	// hasOpenResult reports that a result may hold values of types that no schema describes.
	hasOpenResult bool

	// inputRules and resultRules are the registry's rules, and then the tool's own.
	inputRules, resultRules []schema.Rule

	// route is nil unless the tool is a route's, or an option has taken it for one.
	route *route.Options
	// target is nil unless the tool is a route's.
	target *route.Target

	authorize []func(context.Context) error
	timeout   time.Duration
	// bindAsk sets ask, once the input is known by the handler's names. Both are nil without [ConfirmWith].
	bindAsk func(input *shape.Shape) error
	ask     func(ctx context.Context, input json.RawMessage) (*Question, error)
	// runningWrites counts the handlers that are running.
	runningWrites atomic.Int64
	// warnOfStaleBundle keeps callers from filling the log with one warning.
	warnOfStaleBundle sync.Once
	// decode checks an input and binds it to the handler. Any error is a *schema.Error.
	decode func(data []byte) (invocation, error)

	// These are worked out when they are first needed, since most tools never need them.
	version       func() string
	outputVersion func() string
	namedTypes    func() (input, output []ManifestType)
	maskFields    func() *mask.Fields
	// schemaOnly checks an input against the schema, without the type's Validate methods.
	schemaOnly func() (*schema.Input[json.RawMessage], error)
}

// An invocation is an input that passed every check, bound to its handler.
type invocation struct {
	// input has the agent's names, and own has the handler's, with the fixed fields.
	input, own json.RawMessage
	repairs    []string
	run        func(context.Context) (json.RawMessage, error)
}

// writes reports whether running the tool on the server may change something.
func (t *tool) writes() bool { return !t.Hints.ReadOnly && !t.Page }

// warn notes a mistake in the tool's set-up. It is logged when the tool is added, and fails a test that calls it.
func (t *tool) warn(format string, args ...any) {
	t.mistakes = append(t.mistakes, fmt.Sprintf(format, args...))
}

// A side is the input or the output of a tool, without its type parameter.
type side struct {
	schemaimpl.Compiled
	secrets, warnings []string
	// agentsPath is nil for an output.
	agentsPath func(own string) string
}

func inputSideOf[In any](input *schema.Input[In]) side {
	return side{schemaimpl.Input(input), input.Secrets(), input.Warnings(), input.Path}
}

func outputSideOf[Out any](output *schema.Output[Out]) side {
	return side{schemaimpl.Output(output), output.Secrets(), output.Warnings(), nil}
}

// describe fills in what follows from the tool's schemas.
func (r *Registry) describe(t *tool, input, output side) (err error) {
	t.input, t.output = input.AgentShape(), output.AgentShape()
	if !slices.Equal(t.input.Types, []string{"object"}) {
		return errors.New(`a tool's input must be of type "object"; put the value in a named field, and so too an embedded type with its own UnmarshalJSON`)
	}
	if t.resultFiles, err = files.ReadLimits(t.output); err != nil {
		return err
	}
	if t.inputFiles, err = files.ReadInputLimits(t.input); err != nil {
		return err
	}
	if err := t.readFromTags(); err != nil {
		return err
	}
	if t.bindAsk != nil {
		if err := t.bindAsk(input.HandlerShape()); err != nil {
			return err
		}
	}
	if len(t.ScopeFields) > 0 && len(t.Scopes) == 0 && t.Form == "" {
		return fmt.Errorf("field Tool: the field %q comes from a scope, but the tool has none; add a scope tag, or webmcp.InScopes", t.ScopeFields[0])
	}
	t.publish(t.inputFiles.Describe(t.input))
	t.OutputSchema, t.TakesFiles, t.agentsPath = t.output.Document(), t.inputFiles != nil, input.agentsPath
	t.ChoiceFields, err = choiceFields(t.input)
	if err != nil {
		return err
	}
	t.Secrets = slices.Concat(t.Secrets, input.secrets, output.secrets)
	slices.Sort(t.Secrets)
	t.Secrets = slices.Compact(t.Secrets)

	for _, warning := range slices.Concat(input.warnings, output.warnings) {
		r.log().Warn("webmcp: "+warning, "tool", t.Name)
	}

	t.version = sync.OnceValue(func() string { return t.versionOf(t.input) })
	t.outputVersion = sync.OnceValue(t.digestOfOutput)
	t.maskFields = sync.OnceValue(func() *mask.Fields { return mask.NewFields(t.Secrets, t.input, output.AgentShape()) })
	t.schemaOnly = sync.OnceValues(func() (*schema.Input[json.RawMessage], error) {
		bare := []schema.Rule{schema.Describe[json.RawMessage](string(t.input.Document()))}
		if !t.Hints.ReadOnly {
			bare = append(bare, schemaimpl.ForWrite())
		}
		return schema.NewInputWith[json.RawMessage](r.inputOptions(t), bare...)
	})
	return nil
}

// publish sets the schemas of the tool's input. An agent's lacks the fields that a scope or the person fills in.
func (t *tool) publish(input *shape.Shape) {
	t.InputSchema = input.Document()
	if hidden := slices.Concat(t.ScopeFields, t.PersonFields); len(hidden) > 0 {
		t.InputSchema, t.CallSchema = input.Without(hidden...).Document(), t.InputSchema
	}
	t.namedTypes = sync.OnceValues(func() (_, _ []ManifestType) {
		return namedTypesIn(input, t.target != nil && t.target.Update != nil), namedTypesIn(t.output, false)
	})
	t.Files = nil
	limits, _ := files.ReadInputLimits(input) // they have been read before
	for pointer, limit := range limits.ByPointer() {
		t.Files = append(t.Files, ManifestFile{pointer, limit.MaxBytes, limit.Accept})
	}
	slices.SortFunc(t.Files, func(a, b ManifestFile) int { return strings.Compare(a.Pointer, b.Pointer) })
}

// inAgentsNames returns the faults that a handler or a route has found, by the paths that the agent knows.
func (t *tool) inAgentsNames(faults []schema.Fault) []schema.Fault {
	faults = slices.Clone(faults)
	for i := range faults {
		faults[i].Path = t.agentsPath(faults[i].Path)
	}
	return faults
}

// inputOptions returns the registry's options, with room for the tool's files. The tool may be nil.
func (r *Registry) inputOptions(t *tool) schema.Options {
	options := r.input
	if t != nil {
		options.MaxBytes += t.inputFiles.Room()
	}
	return options
}

// breaksSchema reports whether a refusal came from rules that give the same answer every time.
// The bare schema may refuse what the type reads, such as a decimal with no quotes, so the
// faults must be the same.
func (t *tool) breaksSchema(input []byte, refusal *Error) bool {
	rules, err := t.schemaOnly()
	if err != nil || refusal == nil {
		return false
	}
	_, err = rules.Decode(input)
	bare, refused := errors.AsType[*schema.Error](err)
	return refused && slices.Equal(bare.Faults, refusal.Faults)
}
