package openapi

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
)

// describeKind returns the schema of those values of a merger that have one JSON type.
func (c *converter) describeKind(m merger, kind string) *shape.Shape {
	n := shape.Of(kind)
	switch {
	case kind == "":
		return shape.Any()
	case kind == "object":
		c.addObjectKeywords(n, m)
	case kind == "array":
		c.addArrayKeywords(n, m)
	case kind == "string" && c.allowsFiles && m.has(isBinary):
		return fileShape("")
	case kind == "string" && c.forInput:
		c.addStringRules(n, m)
	case kind != "boolean" && c.forInput:
		addNumberRules(n, m)
	}
	if m.enumIsDamaged(kind) {
		return n
	}
	var members []any
	for _, value := range m.enum() {
		if isOfKind(value, kind) && !slices.ContainsFunc(members, func(other any) bool { return reflect.DeepEqual(value, other) }) {
			members = append(members, value)
		}
	}
	if members != nil {
		n.Set("enum", members)
	}
	return n
}

func (c *converter) addObjectKeywords(n *shape.Shape, m merger) {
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
			limitCount(n, "Properties", part.MinProps, part.MaxProps)
		}
	}
	// An object that lists its properties and says nothing of others is closed to an agent,
	// whose other keys are nearly always mistakes.
	isClosed = isClosed || !isOpen && len(described) > 0 && !m.standsForSubtypes()
	if len(described) > 0 || isClosed && len(patterns) == 0 {
		n.Fields = []shape.Field{}
	}
	// The parser does not keep the order of properties, but it does keep that of required.
	for _, name := range slices.Concat(required, slices.Sorted(maps.Keys(described))) {
		value := merger{}.with(described[name]...)
		isListed := func(field shape.Field) bool { return field.Name == name }
		if n.Field(name) != nil || slices.ContainsFunc(n.Hidden, isListed) || value.has(isNever) {
			continue
		}
		if c.forInput && value.has(func(s *openapi3.Schema) bool { return s.ReadOnly }) {
			n.Hidden = append(n.Hidden, shape.Field{Name: name, Shape: scalarOrAny(value), HiddenBy: "readOnly"})
			continue
		}
		converted, isRequired := c.convertMerger(value), slices.Contains(required, name)
		mayBeNil := !isRequired || converted.Kind() == "array" || converted.Kind() == "object" && converted.Fields == nil
		if c.assumesNulls && mayBeNil {
			converted = c.anyOf(converted, shape.Of("null"))
		}
		n.AddField(name, converted, isRequired)
	}
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		if isUsable(pattern) {
			n.Patterns = append(n.Patterns, shape.Field{Name: pattern, Shape: c.convert(patterns[pattern]...)})
		} else {
			isClosed, others = false, nil
		}
	}
	switch {
	case isClosed && c.forInput:
		n.AdditionalProperties = &shape.Shape{Never: true}
	case !isClosed && others != nil:
		n.AdditionalProperties = c.convert(others...)
	}
}

// isNever reports whether a schema is false.
func isNever(s *openapi3.Schema) bool { return s.Always != nil && !*s.Always }

// scalarOrAny says as much of a readOnly property as an update needs, to take it as the ID of an item.
func scalarOrAny(m merger) *shape.Shape {
	s := &shape.Shape{Secret: m.has(func(s *openapi3.Schema) bool { return s.Format == "password" })}
	if kinds := m.kinds(); len(kinds) == 1 && slices.Contains([]string{"string", "integer", "number"}, kinds[0]) {
		s.Types = kinds
	}
	return s
}

func (c *converter) addArrayKeywords(n *shape.Shape, m merger) {
	var items []*openapi3.SchemaRef
	for _, part := range m.parts {
		items = append(items, part.Items)
		if n.Tuple == nil {
			for _, item := range part.PrefixItems {
				n.Tuple = append(n.Tuple, c.convert(item))
			}
		}
		if c.forInput {
			limitCount(n, "Items", part.MinItems, part.MaxItems)
		}
		if c.forInput && part.UniqueItems {
			n.Set("uniqueItems", true)
		}
	}
	n.Items = c.convert(items...)
	if (merger{}).with(items...).has(isNever) {
		limitCount(n, "Items", 0, new(uint64(len(n.Tuple))))
	}
}

func (c *converter) addStringRules(n *shape.Shape, m merger) {
	var format, encoding, pattern string
	for _, part := range m.parts {
		limitCount(n, "Length", part.MinLength, part.MaxLength)
		switch part.Format {
		case "byte":
			encoding = "base64"
		case "binary", "password":
		case "duration": // Documents use the word for ISO 8601's form and for Go's alike, so the route has to check it.
			c.remark(n, "A duration, such as PT90M or 1h30m, whichever the site takes.")
		default:
			format, encoding = cmp.Or(format, part.Format), cmp.Or(encoding, part.ContentEncoding)
		}
		switch {
		case part.Pattern == "" || part.Pattern == pattern:
		case pattern == "" && isUsable(part.Pattern):
			pattern = part.Pattern
		default:
			c.remark(n, "It must match "+part.Pattern)
		}
	}
	for name, text := range map[string]string{"format": format, "contentEncoding": encoding, "pattern": pattern} {
		if text != "" {
			n.Set(name, text)
		}
	}
}

// isUsable reports whether package schema can check a pattern. It cannot, for one, look ahead.
func isUsable(pattern string) bool {
	_, err := schema.Compile(shape.Of("string").Set("pattern", pattern).Document(), schema.Options{})
	return err == nil
}

func addNumberRules(n *shape.Shape, m merger) {
	for _, part := range m.parts {
		// OpenAPI 3.0 marks a bound as exclusive, where 3.1 has a bound of its own.
		if part.ExclusiveMin.IsTrue() {
			tighten(n, "exclusiveMinimum", part.Min)
		} else {
			tighten(n, "minimum", part.Min)
			tighten(n, "exclusiveMinimum", part.ExclusiveMin.Value)
		}
		if part.ExclusiveMax.IsTrue() {
			tighten(n, "exclusiveMaximum", part.Max)
		} else {
			tighten(n, "maximum", part.Max)
			tighten(n, "exclusiveMaximum", part.ExclusiveMax.Value)
		}
		if part.Format == "int32" {
			tighten(n, "minimum", new(float64(math.MinInt32)))
			tighten(n, "maximum", new(float64(math.MaxInt32)))
		}
		if part.MultipleOf != nil && n.Keyword("multipleOf") == nil {
			n.Set("multipleOf", *part.MultipleOf)
		}
	}
}

// limitCount tightens a pair of bounds. The unit ends their names, as in minItems.
func limitCount(n *shape.Shape, unit string, least uint64, most *uint64) {
	if least > 0 {
		tighten(n, "min"+unit, &least)
	}
	tighten(n, "max"+unit, most)
}

// tighten gives a bound a value, unless that is nil or the bound has a tighter one.
func tighten[T float64 | uint64](n *shape.Shape, bound string, value *T) {
	if value == nil {
		return
	}
	present, err := strconv.ParseFloat(string(n.Keyword(bound)), 64)
	isLower := strings.Contains(strings.ToLower(bound), "min")
	if err != nil || float64(*value) > present == isLower {
		n.Set(bound, *value)
	}
}
