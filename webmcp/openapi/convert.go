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
	"github.com/gowebmcp/sdk/schema/shape"
)

const (
	// maxInlined is the size, in nodes, above which a schema goes into $defs. Inlining the
	// schemas that refer to one another in a large API would otherwise never end.
	maxInlined = 1000
	// maxConverted bounds the work on one schema, whose choices may multiply.
	maxConverted = 100_000
)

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
	// names has those that definitions have taken.
	names map[string]bool
	notes map[*shape.Shape]note
	// tags holds the schema that gives each branch of a discriminator its value.
	tags map[*openapi3.SchemaRef]*openapi3.SchemaRef
	// size counts the nodes that the schema so far is written as, and work those that were made.
	size, work int
}

// A conversion is what one merger comes to. Its shape is nil while that is being worked out.
type conversion struct {
	shape *shape.Shape
	size  int
	// definition is set once the schema has a place in $defs.
	definition *shape.Shape
}

func newConverter(forInput bool) *converter {
	return &converter{
		forInput: forInput, known: map[string]*conversion{}, names: map[string]bool{}, notes: map[*shape.Shape]note{},
		tags: map[*openapi3.SchemaRef]*openapi3.SchemaRef{},
	}
}

// allowFiles says whether binary strings are files from now on.
func (c *converter) allowFiles(allow bool) {
	c.allowsFiles = allow
	clear(c.known)
}

// keywordOrder begins with what a value is, and ends with what it holds.
var keywordOrder = strings.Fields(`type $ref anyOf title description enum writeOnly format contentEncoding pattern minLength maxLength
	minimum exclusiveMinimum maximum exclusiveMaximum multipleOf prefixItems items minItems maxItems uniqueItems
	properties patternProperties required additionalProperties minProperties maxProperties $defs`)

// freeze returns a whole schema, with the definitions that it needs.
func (c *converter) freeze(root *shape.Shape) (*shape.Shape, error) {
	if c.work > maxConverted {
		return nil, fmt.Errorf("its schema has more than %d parts once its choices are multiplied out", maxConverted)
	}
	for s := range root.All() {
		s.Order = keywordOrder
	}
	return root.Freeze(), nil
}

// convert returns the schema of a value that must fit all of some schemas. Any may be nil.
func (c *converter) convert(schemas ...*openapi3.SchemaRef) *shape.Shape {
	return c.convertMerger(merger{}.with(schemas...))
}

func (c *converter) convertMerger(m merger) *shape.Shape {
	c.work++
	if len(m.parts) == 0 || c.work > maxConverted {
		return shape.Any()
	}
	key, before := m.key(), c.size
	known := c.known[key]
	switch {
	case known == nil:
		known = &conversion{}
		c.known[key] = known
		known.shape = c.describe(m)
		known.size = c.size - before + 1
		if known.size > maxInlined {
			c.define(known, m)
		}
		if definition := known.definition; definition != nil {
			name, described := definition.Name, c.nonNull(known.shape)
			*definition, c.notes[definition] = *described, c.notes[described]
			definition.Name = name
		}
	case known.shape == nil: // the schema contains itself
		c.define(known, m)
	}
	if known.definition == nil {
		c.size = before + known.size
		return known.shape
	}
	c.size = before + 1
	ref := &shape.Shape{Ref: known.definition}
	if m.allowsNull() || known.shape != nil && c.nonNull(known.shape) != known.shape {
		return ref.OrNull()
	}
	return ref
}

func (c *converter) define(known *conversion, m merger) {
	base := notInToolName.ReplaceAllString(cmp.Or(m.name, "Value"), "_")
	for i := 1; known.definition == nil; i++ {
		name := base
		if i > 1 {
			name += strconv.Itoa(i)
		}
		if !c.names[name] {
			known.definition, c.names[name] = &shape.Shape{Name: name}, true // it is filled in once the schema is known
		}
	}
}

// describe returns the schema of a merger, with its description.
func (c *converter) describe(m merger) *shape.Shape {
	var choices []*shape.Shape
	branches, owner := m.nextChoice()
	var rule []presence
	switch {
	case branches != nil && m.onlyConstrains(branches):
		rule = presenceOf(branches, len(owner.OneOf) > 0)
		choices = []*shape.Shape{c.convertMerger(m.resolve(owner))}
	case branches != nil:
		for _, branch := range branches {
			choices = append(choices, c.convertMerger(m.resolve(owner).with(branch, c.tagOf(owner, branch))))
		}
	default:
		for _, kind := range m.kinds() {
			choices = append(choices, c.describeKind(m, kind))
		}
	}
	if m.allowsNull() {
		choices = append(choices, shape.Of("null"))
	}
	joined := c.anyOf(choices...)
	return c.annotate(c.copyOf(joined, joined), m, rule)
}

// annotate adds the description, and says there what the schema does not enforce.
func (c *converter) annotate(s *shape.Shape, m merger, rule []presence) *shape.Shape {
	known, fallback := c.notes[s], ""
	for _, part := range slices.Backward(m.parts[m.firstOwn:]) {
		known.own = cmp.Or(part.Description, known.own)
		// The route applies its own default. Were it filled in here, an update would overwrite
		// the fields that the agent left alone.
		if value, err := json.Marshal(part.Default); c.forInput && part.Default != nil && err == nil {
			fallback = "Default: " + string(value) + "."
		}
	}
	if c.forInput {
		known.presence = slices.Concat(rule, known.presence)
		known.remarks = sentences(known.remarks, adviceOn(rule), fallback)
	}
	c.notes[s], s.Description = known, cmp.Or(sentences(known.own, known.remarks), s.Description)
	if m.has(func(s *openapi3.Schema) bool { return s.WriteOnly }) {
		s.Set("writeOnly", true)
	}
	if m.has(func(s *openapi3.Schema) bool { return s.Format == "password" }) {
		s.Set("format", "password")
	}
	return s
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
