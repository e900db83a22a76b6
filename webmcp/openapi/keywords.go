package openapi

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gowebmcp/sdk/schema"
)

// describeKind returns the schema of those values of a merger that have one JSON type.
func (c *converter) describeKind(m merger, kind string) *node {
	n := &node{Type: kind, extensions: m.parts[0].Extensions}
	switch {
	case kind == "":
		return anyValue()
	case kind == "object":
		c.addObjectKeywords(n, m)
	case kind == "array":
		c.addArrayKeywords(n, m)
	case kind == "string" && c.allowsFiles && m.has(isBinary):
		return fileNode("")
	case kind == "string" && c.forInput:
		addStringRules(n, m)
	case kind != "boolean" && c.forInput:
		addNumberRules(n, m)
	}
	if m.enumIsDamaged(kind) {
		return n
	}
	for _, value := range m.enum() {
		if isOfKind(value, kind) && !slices.ContainsFunc(n.Enum, func(other any) bool { return reflect.DeepEqual(value, other) }) {
			n.Enum = append(n.Enum, value)
		}
	}
	return n
}

func (c *converter) addObjectKeywords(n *node, m merger) {
	described, patterns := map[string][]*openapi3.SchemaRef{}, map[string][]*openapi3.SchemaRef{}
	var required []string
	var others []*openapi3.SchemaRef
	isOpen, isClosed := false, false
	for _, part := range m.parts {
		for name, value := range part.Properties {
			described[name] = append(described[name], value)
		}
		for pattern, value := range part.PatternProperties {
			patterns[pattern] = append(patterns[pattern], value)
		}
		required = append(required, part.Required...)
		if extra := part.AdditionalProperties; extra.Schema != nil {
			isOpen, others = true, append(others, extra.Schema)
		} else if extra.Has != nil {
			isOpen, isClosed = isOpen || *extra.Has, isClosed || !*extra.Has
		}
		if c.forInput {
			n.MinProperties, n.MaxProperties = max(n.MinProperties, part.MinProps), least(n.MaxProperties, part.MaxProps)
		}
	}
	// An object that lists its properties and says nothing of others is closed to an agent,
	// whose other keys are nearly always mistakes.
	isClosed = isClosed || !isOpen && len(described) > 0 && !m.standsForSubtypes()
	if len(described) > 0 || isClosed && len(patterns) == 0 {
		n.Properties = properties{}
	}
	// The parser does not keep the order of properties, but it does keep that of required.
	for _, name := range slices.Concat(required, slices.Sorted(maps.Keys(described))) {
		value := merger{}.with(described[name]...)
		if n.Properties.get(name) != nil || value.has(c.isLeftOut) {
			continue
		}
		converted, isRequired := c.convertMerger(value), slices.Contains(required, name)
		mayBeNil := !isRequired || converted.Type == "array" || converted.Type == "object" && converted.Properties == nil
		if c.assumesNulls && mayBeNil {
			converted = anyOf([]*node{converted, {Type: "null"}})
		}
		n.Properties = append(n.Properties, property{name, converted})
		if isRequired {
			n.Required = append(n.Required, name)
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		if isUsable(pattern) {
			n.Patterns = append(n.Patterns, property{pattern, c.convert(patterns[pattern]...)})
		} else {
			isClosed, others = false, nil
		}
	}
	switch {
	case isClosed && c.forInput:
		n.Others = false
	case !isClosed && others != nil:
		n.Others = c.convert(others...)
	}
}

// isLeftOut reports whether a property cannot be sent, or does not travel at all. Package schema
// takes the writeOnly ones out of a result.
func (c *converter) isLeftOut(s *openapi3.Schema) bool {
	return c.forInput && s.ReadOnly || s.Always != nil && !*s.Always
}

func (c *converter) addArrayKeywords(n *node, m merger) {
	var items []*openapi3.SchemaRef
	for _, part := range m.parts {
		items = append(items, part.Items)
		if n.Tuple == nil {
			for _, item := range part.PrefixItems {
				n.Tuple = append(n.Tuple, c.convert(item))
			}
		}
		if c.forInput {
			n.MinItems, n.MaxItems = max(n.MinItems, part.MinItems), least(n.MaxItems, part.MaxItems)
			n.UniqueItems = n.UniqueItems || part.UniqueItems
		}
	}
	n.Items = c.convert(items...)
	if (merger{}).with(items...).has(func(s *openapi3.Schema) bool { return s.Always != nil && !*s.Always }) {
		n.MaxItems = least(n.MaxItems, new(uint64(len(n.Tuple))))
	}
}

func addStringRules(n *node, m merger) {
	for _, part := range m.parts {
		n.MinLength, n.MaxLength = max(n.MinLength, part.MinLength), least(n.MaxLength, part.MaxLength)
		switch part.Format {
		case "byte":
			n.ContentEncoding = "base64"
		case "binary", "password":
		case "duration": // Documents use the word for ISO 8601's form and for Go's alike, so the route has to judge.
			n.remarks = sentences(n.remarks, "A duration, such as PT90M or 1h30m, whichever the site takes.")
		default:
			n.Format, n.ContentEncoding = cmp.Or(n.Format, part.Format), cmp.Or(n.ContentEncoding, part.ContentEncoding)
		}
		switch {
		case part.Pattern == "" || part.Pattern == n.Pattern:
		case n.Pattern == "" && isUsable(part.Pattern):
			n.Pattern = part.Pattern
		default:
			n.remarks = sentences(n.remarks, "It must match "+part.Pattern)
		}
	}
}

// isUsable reports whether package schema can check a pattern. It cannot, for one, look ahead.
func isUsable(pattern string) bool {
	text, err := (&node{Type: "string", Pattern: pattern}).encode()
	if err == nil {
		_, err = schema.Compile(text, schema.Options{})
	}
	return err == nil
}

func addNumberRules(n *node, m merger) {
	for _, part := range m.parts {
		// OpenAPI 3.0 marks a bound as exclusive, where 3.1 has a bound of its own.
		if part.ExclusiveMin.IsTrue() {
			n.ExclusiveMinimum = greatest(n.ExclusiveMinimum, part.Min)
		} else {
			n.Minimum, n.ExclusiveMinimum = greatest(n.Minimum, part.Min), greatest(n.ExclusiveMinimum, part.ExclusiveMin.Value)
		}
		if part.ExclusiveMax.IsTrue() {
			n.ExclusiveMaximum = least(n.ExclusiveMaximum, part.Max)
		} else {
			n.Maximum, n.ExclusiveMaximum = least(n.Maximum, part.Max), least(n.ExclusiveMaximum, part.ExclusiveMax.Value)
		}
		if part.Format == "int32" {
			n.Minimum, n.Maximum = greatest(n.Minimum, new(float64(math.MinInt32))), least(n.Maximum, new(float64(math.MaxInt32)))
		}
		n.MultipleOf = cmp.Or(n.MultipleOf, part.MultipleOf)
	}
}
