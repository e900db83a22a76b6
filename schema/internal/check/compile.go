package check

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/decimal"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/internal/unique"
	"github.com/gowebmcp/sdk/schema/shape"
)

// Formats returns the validator's test for a format, or nil if it ignores that format.
type Formats func(name string) func(string) bool

// Compile compiles a schema that is known to be valid.
func Compile(root *shape.Shape, formats Formats) *Check {
	c := compiler{Check: &Check{rules: map[*shape.Shape]*rule{}}, formats: formats}
	for s := range root.All() {
		c.rules[s] = &rule{types: allTypes, length: anyCount, itemCount: anyCount, memberCount: anyCount}
	}
	understood := c.readDialect(root)
	for s, r := range c.rules {
		c.compile(r, s)
		r.unknown = r.unknown || !understood
	}
	c.root = c.rules[root]
	c.markEndlessRules()
	return c.Check
}

type compiler struct {
	*Check
	formats Formats
	draft7  bool
}

// readDialect reports whether the keywords mean what this package takes them to. They may
// not in other drafts, nor where a part of the document has a base URL or a draft of its own.
func (c *compiler) readDialect(root *shape.Shape) bool {
	for s := range c.rules {
		if s != root && (s.Keyword("$id") != nil || s.Keyword("$schema") != nil) || s.Keyword("$dynamicAnchor") != nil {
			return false
		}
	}
	_, dialect, _ := strings.Cut(strings.TrimRight(string(root.Keyword("$schema")), `#"`), "://json-schema.org/")
	c.draft7 = dialect == "draft-07/schema"
	return c.draft7 || dialect == "draft/2020-12/schema" || root.Keyword("$schema") == nil
}

func (c *compiler) compile(r *rule, s *shape.Shape) {
	r.holder = codec.HolderOf(s)
	if c.draft7 && s.Keyword("$ref") != nil { // in that draft, nothing beside a $ref counts
		c.compileKeyword(r, s, "$ref")
		return
	}
	if s.Never {
		r.types = 0
	}
	for _, name := range s.Keywords() {
		c.compileKeyword(r, s, name)
	}
	c.compileFields(r, s)
	r.tuple, r.items = c.each(s.Tuple), c.rules[s.Items]
	r.others, r.keys = c.rules[s.AdditionalProperties], c.rules[s.Keys]
	c.revisits = c.revisits || readers(s) > 1
}

// readers counts the schemas, s among them, that may each read what a value of s contains.
func readers(s *shape.Shape) int {
	count := len(s.AllOf) + len(s.AnyOf) + len(s.OneOf) + len(s.Patterns)
	if _, nullable := s.NonNull(); nullable {
		count-- // the null branch reads nothing
	}
	for _, other := range []*shape.Shape{s.Ref, s.Subschema("not"), s.Subschema("if"), s.Subschema("then"), s.Subschema("else")} {
		if other != nil {
			count++
		}
	}
	if s.Fields != nil || s.AdditionalProperties != nil || s.Items != nil || s.Tuple != nil {
		count++
	}
	return count
}

func (c *compiler) compileKeyword(r *rule, s *shape.Shape, name string) {
	count := func() int {
		n, err := strconv.Atoi(string(s.Keyword(name)))
		r.unknown = r.unknown || err != nil // as for 2.0
		return n
	}
	switch name {
	case "type":
		r.types = typesNamed(s.Types)
	case "enum":
		r.choices = append(r.choices, readChoices(s.Keyword(name)))
	case "const":
		r.choices = append(r.choices, readChoices([]byte("["+string(s.Keyword(name))+"]")))
	case "minLength":
		r.length.least = count()
	case "maxLength":
		r.length.most = count()
	case "minItems":
		r.itemCount.least = count()
	case "maxItems":
		r.itemCount.most = count()
	case "minProperties":
		r.memberCount.least = count()
	case "maxProperties":
		r.memberCount.most = count()
	case "minimum", "exclusiveMinimum":
		r.bounds = append(r.bounds, bound{decimal.Parse(s.Keyword(name)), 1, name == "minimum"})
	case "maximum", "exclusiveMaximum":
		r.bounds = append(r.bounds, bound{decimal.Parse(s.Keyword(name)), -1, name == "maximum"})
	case "multipleOf":
		r.multipleOf = new(decimal.Parse(s.Keyword(name)))
		r.unknown = r.unknown || r.multipleOf.Digits() > decimal.MaxDivisorDigits
	case "pattern":
		r.pattern = compilePattern(r, s.Text(name))
	case "format":
		r.format = c.formats(s.Text(name))
	case "uniqueItems":
		r.uniqueItems, r.goItems = s.Flag(name), unique.GoItems(s)
	case "dependentRequired":
		r.unknown = r.unknown || c.draft7 || json.Unmarshal(s.Keyword(name), &r.dependents) != nil
	case "$ref", "allOf", "anyOf", "oneOf", "not", "if":
		c.combine(r, s, name)
	case "properties", "required", "patternProperties", "additionalProperties", "propertyNames",
		"items", "prefixItems", "additionalItems", "then", "else":
		// The shape has read these.
	case "$schema", "$id", "$anchor", "$defs", "definitions", "$comment", "title", "description", "default", "examples",
		"example", "deprecated", "readOnly", "writeOnly", "contentEncoding", "contentMediaType":
		// These only annotate.
	default:
		r.unknown = r.unknown || !strings.HasPrefix(name, "x-")
	}
}

func compilePattern(r *rule, source string) *pattern.Pattern {
	compiled, err := pattern.Compile(source)
	r.unknown = r.unknown || err != nil
	return compiled
}

func (c *compiler) combine(r *rule, s *shape.Shape, name string) {
	if r.combined == nil {
		r.combined = &combination{}
	}
	switch with := r.combined; name {
	case "$ref":
		with.all = append(with.all, c.rules[s.Ref])
		r.unknown = r.unknown || s.Ref == nil || !strings.HasPrefix(s.Text(name), "#")
	case "allOf":
		with.all = append(with.all, c.each(s.AllOf)...)
	case "anyOf":
		with.any = c.each(s.AnyOf)
	case "oneOf":
		with.one = c.each(s.OneOf)
	case "not":
		with.not = c.rules[s.Subschema("not")]
	case "if":
		with.when, with.then, with.orElse = c.rules[s.Subschema("if")], c.rules[s.Subschema("then")], c.rules[s.Subschema("else")]
	}
}

func (c *compiler) compileFields(r *rule, s *shape.Shape) {
	if len(s.Fields)+len(s.Required) > 0 {
		r.fieldIndex = make(map[string]int, len(s.Fields))
	}
	for i := range s.Fields {
		r.fieldIndex[s.Fields[i].Name] = i
		r.fields = append(r.fields, field{name: s.Fields[i].Name, rule: c.rules[s.Fields[i].Shape], declared: true})
	}
	for _, name := range s.Required {
		if _, declared := r.fieldIndex[name]; !declared {
			r.fieldIndex[name] = len(r.fields)
			r.fields = append(r.fields, field{name: name})
		}
		r.fields[r.fieldIndex[name]].required = true
	}
	r.required = len(s.Required)
	for _, p := range s.Patterns {
		r.patterns = append(r.patterns, patternRule{compilePattern(r, p.Name), c.rules[p.Shape]})
	}
}

func (c *compiler) each(shapes []*shape.Shape) []*rule {
	var rules []*rule
	for _, s := range shapes {
		rules = append(rules, c.rules[s])
	}
	return rules
}

// markEndlessRules gives up on rules that lead back to themselves on the same value, such
// as {"anyOf": [{"$ref": "#"}, …]}, and on those that lead to them.
func (c *compiler) markEndlessRules() {
	endless := map[*rule]bool{}
	var visit func(*rule) bool
	visit = func(r *rule) bool {
		if r == nil || r.combined == nil {
			return false
		}
		if verdict, seen := endless[r]; seen {
			return verdict
		}
		endless[r] = true // the answer for anyone who meets it while it is being visited
		with, loops := r.combined, false
		for _, group := range [][]*rule{with.all, with.any, with.one, {with.not, with.when, with.then, with.orElse}} {
			for _, next := range group {
				loops = visit(next) || loops
			}
		}
		endless[r], r.unknown = loops, r.unknown || loops
		return loops
	}
	for _, r := range c.rules {
		visit(r)
	}
}
