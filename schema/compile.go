package schema

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const resourceURL = "memory:///schema.json"

// compiled is a document that is ready to check input.
type compiled struct {
	*document
	opts  Options
	root  *node
	nodes map[string]*node // by schema location
}

func compileType(t reflect.Type, input bool, opts Options) (*compiled, error) {
	doc, err := reflectType(t, input)
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	c, err := compile(doc, opts)
	if err != nil {
		return nil, fmt.Errorf("schema: %s: %w", t, err)
	}
	doc.json = hintComment.ReplaceAll(doc.json, nil)
	return c, nil
}

func compile(doc *document, opts Options) (*compiled, error) {
	tree, refusal := parse(doc.json, Options{MaxDepth: 1000, MaxNumberLength: 1000}, 0)
	if refusal != nil {
		return nil, fmt.Errorf("the schema cannot be read: %w", refusal)
	}
	var badPattern error
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.AssertFormat()
	compiler.UseLoader(noLoader{})
	compiling := true // the engine also checks input of format regex, later and concurrently
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		re, err := regexp.Compile(pattern)
		if err != nil && compiling {
			badPattern = errors.New(patternFault(pattern, err))
		}
		return re, err
	})
	if err := compiler.AddResource(resourceURL, tree); err != nil {
		return nil, err
	}
	root, err := compiler.Compile(resourceURL)
	compiling = false
	switch {
	case err != nil && badPattern != nil:
		return nil, badPattern
	case err != nil:
		return nil, explainCompile(tree, err)
	}

	c := &compiled{document: doc, opts: opts.withDefaults(), nodes: map[string]*node{}}
	c.root = c.nodeFor(root)
	if err := c.finishNodes(); err != nil {
		return nil, err
	}
	slices.Sort(c.secrets)
	c.secrets = slices.Compact(c.secrets)
	return c, nil
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.ErrUnsupported }

func explainCompile(tree any, err error) error {
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("the schema refers to %q, and nothing is ever loaded; copy that schema into $defs",
			strings.TrimPrefix(load.URL, "memory:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		plain := &compiled{document: &document{}, opts: Options{MaxFaults: 3}}
		return fmt.Errorf("the schema is not valid JSON Schema; correct this: %w", plain.explain(tree, invalid.Err))
	}
	return fmt.Errorf("the schema is not valid JSON Schema; correct this: %s", strings.ReplaceAll(err.Error(), resourceURL, ""))
}
