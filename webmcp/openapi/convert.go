package openapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const (
	// maxInlined is the size, in nodes, above which a schema goes into $defs. Inlining the
	// schemas that refer to one another in a large API would otherwise never end.
	maxInlined = 1000
	// maxConverted bounds the work on one schema, whose choices may multiply.
	maxConverted = 100_000
)

const definitionsPrefix = "#/$defs/"

// A converter makes plain schemas of a document's: references are inlined, allOf is merged,
// and the differences between versions of OpenAPI are gone.
type converter struct {
	// forInput closes objects and keeps the rules on values. A result's schema has only structure.
	forInput    bool
	allowsFiles bool
	// assumesNulls is for a Swagger document's results. Swagger cannot say that a value may be
	// null, and Go writes null for a nil pointer, slice or map.
	assumesNulls bool
	known        map[string]*conversion
	definitions  map[string]*node
	// tags holds the schema that gives each branch of a discriminator its value.
	tags map[*openapi3.SchemaRef]*openapi3.SchemaRef
	// size counts the nodes that the schema so far is written as, and work those that were made.
	size, work int
}

// A conversion is what one merger comes to. Its node is nil while that is being worked out.
type conversion struct {
	node *node
	size int
	// name is set once the schema has a place in $defs.
	name string
}

func newConverter(forInput bool) *converter {
	return &converter{
		forInput: forInput, known: map[string]*conversion{}, definitions: map[string]*node{},
		tags: map[*openapi3.SchemaRef]*openapi3.SchemaRef{},
	}
}

// allowFiles says whether binary strings are files from now on.
func (c *converter) allowFiles(allow bool) {
	c.allowsFiles = allow
	clear(c.known)
}

// document returns the JSON of a whole schema, with the definitions that it needs.
func (c *converter) document(root *node) (json.RawMessage, error) {
	if c.work > maxConverted {
		return nil, fmt.Errorf("its schema has more than %d parts once its choices are multiplied out", maxConverted)
	}
	whole := *root
	whole.Definitions = map[string]*node{}
	c.addDefinitions(root, whole.Definitions, map[*node]bool{})
	return whole.encode()
}

func (c *converter) addDefinitions(n *node, used map[string]*node, seen map[*node]bool) {
	if n == nil || seen[n] {
		return
	}
	seen[n] = true
	others, _ := n.Others.(*node)
	inner := slices.Concat(n.AnyOf, n.Tuple, []*node{n.Items, others})
	for _, p := range slices.Concat(n.Properties, n.Patterns) {
		inner = append(inner, p.value)
	}
	if name, isRef := strings.CutPrefix(n.Ref, definitionsPrefix); isRef {
		used[name] = c.definitions[name]
		inner = append(inner, used[name])
	}
	for _, each := range inner {
		c.addDefinitions(each, used, seen)
	}
}

// expand returns the definition that n refers to, or else n.
func (c *converter) expand(n *node) *node {
	return cmp.Or(c.definitions[strings.TrimPrefix(n.Ref, definitionsPrefix)], n)
}

// convert returns the schema of a value that must fit all of some schemas. Any may be nil.
func (c *converter) convert(schemas ...*openapi3.SchemaRef) *node {
	return c.convertMerger(merger{}.with(schemas...))
}

func (c *converter) convertMerger(m merger) *node {
	c.work++
	if len(m.parts) == 0 || c.work > maxConverted {
		return anyValue()
	}
	key, before := m.key(), c.size
	known := c.known[key]
	switch {
	case known == nil:
		known = &conversion{}
		c.known[key] = known
		known.node = c.describe(m)
		known.size = c.size - before + 1
		if known.size > maxInlined {
			c.reserveName(known, m)
		}
		if known.name != "" {
			c.definitions[known.name] = known.node.nonNull()
		}
	case known.node == nil: // the schema contains itself
		c.reserveName(known, m)
	}
	if known.name == "" {
		c.size = before + known.size
		return known.node
	}
	c.size = before + 1
	ref := &node{Ref: definitionsPrefix + known.name}
	if m.allowsNull() || known.node != nil && known.node.nonNull() != known.node {
		return anyOf([]*node{ref, {Type: "null"}})
	}
	return ref
}

func (c *converter) reserveName(known *conversion, m merger) {
	base := notInToolName.ReplaceAllString(cmp.Or(m.name, "Value"), "_")
	for i := 1; known.name == ""; i++ {
		name := base
		if i > 1 {
			name += strconv.Itoa(i)
		}
		if c.definitions[name] == nil {
			known.name, c.definitions[name] = name, anyValue() // which holds the name until the schema is known
		}
	}
}

// describe returns the schema of a merger, with its description.
func (c *converter) describe(m merger) *node {
	var choices []*node
	branches, owner := m.nextChoice()
	var rule []presence
	switch {
	case branches != nil && m.onlyConstrains(branches):
		rule = presenceOf(branches, len(owner.OneOf) > 0)
		choices = []*node{c.convertMerger(m.settle(owner))}
	case branches != nil:
		for _, branch := range branches {
			choices = append(choices, c.convertMerger(m.settle(owner).with(branch, c.tagOf(owner, branch))))
		}
	default:
		for _, kind := range m.kinds() {
			choices = append(choices, c.describeKind(m, kind))
		}
	}
	if m.allowsNull() {
		choices = append(choices, &node{Type: "null"})
	}
	n := *anyOf(choices)
	c.annotate(&n, m, rule)
	return &n
}

// annotate adds the description, and says there what the schema does not enforce.
func (c *converter) annotate(n *node, m merger, rule []presence) {
	fallback := ""
	for _, part := range slices.Backward(m.parts[m.firstOwn:]) {
		n.ownDescription = cmp.Or(part.Description, n.ownDescription)
		// The route applies its own default. Were it filled in here, an update would overwrite
		// the fields that the agent left alone.
		if value, err := json.Marshal(part.Default); c.forInput && part.Default != nil && err == nil {
			fallback = "Default: " + string(value) + "."
		}
	}
	if c.forInput {
		n.presence = slices.Concat(rule, n.presence)
		n.remarks = sentences(n.remarks, adviceOn(rule), fallback)
	}
	n.Description = cmp.Or(sentences(n.ownDescription, n.remarks), n.Description)
	n.WriteOnly = m.has(func(s *openapi3.Schema) bool { return s.WriteOnly })
	if m.has(func(s *openapi3.Schema) bool { return s.Format == "password" }) {
		n.Format = "password"
	}
}

// tagOf returns a schema that gives the discriminator of owner the values that choose branch, or nil.
func (c *converter) tagOf(owner *openapi3.Schema, branch *openapi3.SchemaRef) *openapi3.SchemaRef {
	if owner.Discriminator == nil || branch.Ref == "" || !c.forInput {
		return nil
	}
	if c.tags[branch] == nil {
		var values []any
		for _, value := range slices.Sorted(maps.Keys(owner.Discriminator.Mapping)) {
			if path.Base(owner.Discriminator.Mapping[value].Ref) == path.Base(branch.Ref) {
				values = append(values, value)
			}
		}
		if values == nil {
			values = []any{path.Base(branch.Ref)}
		}
		name := owner.Discriminator.PropertyName
		c.tags[branch] = openapi3.NewSchema().WithProperty(name, &openapi3.Schema{Enum: values}).WithRequired([]string{name}).NewRef()
	}
	return c.tags[branch]
}
