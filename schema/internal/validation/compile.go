package validation

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/shape"
)

const documentURL = "memory:///schema.json"

// An InvalidSchemaError lists where a schema breaks the rules of JSON Schema itself.
type InvalidSchemaError struct{ Findings []finding.Finding }

func (*InvalidSchemaError) Error() string { return "the schema is not valid JSON Schema" }

type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.ErrUnsupported }

func newCompiler(document []byte) (*jsonschema.Compiler, any, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.AssertFormat()
	compiler.UseLoader(noLoader{})
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) { return pattern.Compile(source) })
	tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
	if err != nil {
		return nil, nil, err
	}
	return compiler, tree, compiler.AddResource(documentURL, tree)
}

func compile(root *shape.Shape, maxFaults int) (*instance, error) {
	compiler, tree, err := newCompiler(root.Document())
	if err != nil {
		return nil, err
	}
	byPointer, starts := map[string]*shape.Shape{}, []*jsonschema.Schema{}
	for s := range root.All() {
		byPointer[s.Pointer()] = s
		// No exported field leads to a schema that is reached only by its dynamic anchor.
		if s == root || s.Keyword("$dynamicAnchor") != nil {
			compiled, err := compiler.Compile(documentURL + "#" + (&url.URL{Fragment: s.Pointer()}).EscapedFragment())
			if err != nil {
				return nil, explainCompile(err, tree)
			}
			starts = append(starts, compiled)
		}
	}

	v := &instance{maxFaults: maxFaults, schemas: map[*shape.Shape]*jsonschema.Schema{}, shapes: map[*jsonschema.Schema]*shape.Shape{}}
	all := reachable(starts)
	hasDynamicRef, hasOtherResource := false, false
	for _, compiled := range all {
		fragment, inDocument := strings.CutPrefix(compiled.Location, documentURL+"#")
		pointer, _ := url.PathUnescape(fragment) // the library has escaped it
		if s := byPointer[pointer]; inDocument && s != nil {
			v.schemas[s], v.shapes[compiled] = compiled, s
		}
		hasDynamicRef = hasDynamicRef || compiled.DynamicRef != nil || compiled.RecursiveRef != nil
		hasOtherResource = hasOtherResource || !inDocument
	}
	for s := range root.All() {
		hasOtherResource = hasOtherResource || s != root && s.Keyword("$id") != nil
	}
	v.dynamic = hasDynamicRef && hasOtherResource
	for _, compiled := range all {
		v.installHooks(compiled)
	}
	return v, nil
}

// reachable lists the given schemas and all that they lead to.
func reachable(starts []*jsonschema.Schema) []*jsonschema.Schema {
	var all []*jsonschema.Schema
	seen := map[*jsonschema.Schema]bool{}
	var visit func(any)
	visit = func(value any) {
		switch value := value.(type) {
		case []*jsonschema.Schema:
			for _, each := range value {
				visit(each)
			}
		case *jsonschema.Schema:
			if value != nil && !seen[value] {
				seen[value], all = true, append(all, value)
				for _, each := range subschemas(value) {
					visit(each)
				}
			}
		}
	}
	visit(starts)
	return all
}

// subschemas returns the fields of s that may hold a schema, or a list of them.
func subschemas(s *jsonschema.Schema) []any {
	fields := []any{
		s.Ref, s.RecursiveRef, s.Not, s.AllOf, s.AnyOf, s.OneOf, s.If, s.Then, s.Else,
		s.PropertyNames, s.AdditionalProperties, s.UnevaluatedProperties,
		slices.Collect(maps.Values(s.Properties)), slices.Collect(maps.Values(s.PatternProperties)), slices.Collect(maps.Values(s.DependentSchemas)),
		s.Contains, s.Items, s.AdditionalItems, s.PrefixItems, s.Items2020, s.UnevaluatedItems,
	}
	if s.DynamicRef != nil {
		fields = append(fields, s.DynamicRef.Ref)
	}
	return slices.AppendSeq(fields, maps.Values(s.Dependencies))
}

func explainCompile(err error, document any) error {
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("the schema refers to %q, and nothing is ever loaded; copy that schema into $defs",
			strings.TrimPrefix(load.URL, "memory:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		c := collector{locate: func(e *jsonschema.ValidationError) (finding.Path, []byte) {
			return locateInTree(document, e.InstanceLocation)
		}}
		return &InvalidSchemaError{c.collect(invalid.Err)}
	}
	return fmt.Errorf("the schema is not valid JSON Schema; correct this: %s", strings.ReplaceAll(err.Error(), documentURL, ""))
}
