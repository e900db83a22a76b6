package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A node is what the passes before and after validation need to know about one
// compiled schema.
type node struct {
	schema *jsonschema.Schema
	hint   hint
	// kind is the one JSON type accepted besides null, or "" if there is no single one.
	kind string
	// also lists schemas that the same value must satisfy: $ref, allOf and the
	// only branch of a union that is not null.
	also []*node

	properties []property // by name
	patterns   []patternProperty
	others     *node // additionalProperties
	keys       *node
	tuple      []*node
	items      *node
}

type property struct {
	name     string
	node     *node
	fallback *any // the default
	// nullIsAbsent and blankIsAbsent say whether null and "" can only mean "not given".
	nullIsAbsent, blankIsAbsent bool
}

type patternProperty struct {
	pattern jsonschema.Regexp
	node    *node
}

func (c *compiled) nodeFor(s *jsonschema.Schema) *node {
	if s == nil {
		return nil
	}
	if n := c.nodes[s.Location]; n != nil {
		return n
	}
	n := &node{schema: s}
	c.nodes[s.Location] = n
	if h := hintAt(c.hints, s.Comment); h != nil {
		n.hint = *h
	}
	if types := slices.DeleteFunc(typesOf(s), func(t string) bool { return t == "null" }); len(types) == 1 {
		n.kind = types[0]
	}
	for _, same := range append([]*jsonschema.Schema{s.Ref, soleBranch(s.AnyOf), soleBranch(s.OneOf)}, s.AllOf...) {
		if same != nil {
			n.also = append(n.also, c.nodeFor(same))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		n.properties = append(n.properties, property{name: name, node: c.nodeFor(s.Properties[name])})
	}
	for pattern, child := range s.PatternProperties {
		n.patterns = append(n.patterns, patternProperty{pattern, c.nodeFor(child)})
	}
	others, _ := s.AdditionalProperties.(*jsonschema.Schema)
	n.others, n.keys = c.nodeFor(others), c.nodeFor(s.PropertyNames)

	oldTuple, _ := s.Items.([]*jsonschema.Schema)
	for _, item := range slices.Concat(s.PrefixItems, oldTuple) {
		n.tuple = append(n.tuple, c.nodeFor(item))
	}
	oldItems, _ := s.Items.(*jsonschema.Schema)
	n.items = c.nodeFor(cmp.Or(s.Items2020, oldItems))

	// These are never repaired, but they hold secrets and arrays too.
	for _, branch := range slices.Concat(s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.DependentSchemas)),
		[]*jsonschema.Schema{s.Not, s.If, s.Then, s.Else, s.Contains, s.UnevaluatedItems, s.UnevaluatedProperties}) {
		c.nodeFor(branch)
	}
	return n
}

func typesOf(s *jsonschema.Schema) []string {
	if s.Types == nil {
		return nil
	}
	return s.Types.ToStrings()
}

func soleBranch(union []*jsonschema.Schema) *jsonschema.Schema {
	rest := slices.DeleteFunc(slices.Clone(union), func(s *jsonschema.Schema) bool {
		return slices.Equal(typesOf(s), []string{"null"})
	})
	if len(rest) != 1 {
		return nil
	}
	return rest[0]
}

// some reports whether test holds for n or a schema that applies with it.
func (n *node) some(test func(*node) bool) bool {
	return test(n) || slices.ContainsFunc(n.also, func(same *node) bool { return same.some(test) })
}

func (n *node) loops(path []*node) bool {
	return slices.Contains(path, n) ||
		slices.ContainsFunc(n.also, func(same *node) bool { return same.loops(append(path, n)) })
}

// member returns the schema of an object's member, or nil if it has none.
func (n *node) member(name string) *node {
	if i, ok := slices.BinarySearchFunc(n.properties, name, func(p property, name string) int {
		return strings.Compare(p.name, name)
	}); ok {
		return n.properties[i].node
	}
	for _, p := range n.patterns {
		if p.pattern.MatchString(name) {
			return p.node
		}
	}
	return n.others
}

func (n *node) item(i int) *node {
	if i < len(n.tuple) {
		return n.tuple[i]
	}
	return n.items
}

// finishNodes works out what needs the whole graph, and checks the defaults.
func (c *compiled) finishNodes() error {
	locations := slices.Sorted(maps.Keys(c.nodes))
	for _, location := range locations {
		if c.nodes[location].loops(nil) {
			return fmt.Errorf("the $ref at %s leads only back to itself; point it at a real schema", pointerOf(location))
		}
	}
	for _, n := range c.nodes {
		installHooks(n.schema, c.opts.MaxFaults)
		for i := range n.properties {
			c.finishProperty(&n.properties[i], slices.Contains(n.schema.Required, n.properties[i].name))
		}
	}
	for _, location := range locations {
		for _, p := range c.nodes[location].properties {
			if err := c.checkDefault(p); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *compiled) finishProperty(p *property, required bool) {
	p.node.some(func(n *node) bool {
		p.fallback = n.schema.Default
		return p.fallback != nil
	})
	if p.fallback != nil && *p.fallback == nil && p.node.schema.Validate(nil) != nil {
		p.fallback = nil // "default": null is a common way to say that there is none
	}
	if p.node.some(func(n *node) bool { return n.schema.WriteOnly }) {
		c.secrets = append(c.secrets, p.name)
	}
	p.nullIsAbsent = !required && p.node.schema.Validate(nil) != nil
	p.blankIsAbsent = p.nullIsAbsent && p.node.schema.Validate("") != nil && p.node.some(func(n *node) bool {
		return n.kind == "integer" || n.kind == "number" || n.kind == "boolean" ||
			n.schema.Enum != nil || n.schema.Format != nil || n.hint.quoted
	})
}

func (c *compiled) checkDefault(p property) error {
	if p.fallback == nil {
		return nil
	}
	strict := *c
	strict.root, strict.opts.Strict = p.node, true
	fix := repairer{compiled: &strict}
	value := fix.value(copyTree(*p.fallback), p.node)
	err := p.node.schema.Validate(value)
	if err == nil && !fix.inexact && len(strict.codecFindings(value)) == 0 {
		return nil
	}
	return fmt.Errorf("%s: the default breaks the field's own rules (%w); correct the default or the rules",
		cmp.Or(p.node.hint.field, pointerOf(p.node.schema.Location)), strict.explain(value, err))
}

func pointerOf(location string) string { return strings.TrimPrefix(location, resourceURL) }
