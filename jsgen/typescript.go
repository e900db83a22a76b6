package jsgen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

const emptyObject = "Record<string, never>"

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

// A document is the schema of one tool's input or result.
type document struct {
	root    *shape.Shape
	tool    string
	isInput bool
	// optionalFields of the root may be left out even if the schema requires them.
	optionalFields []string
	// takesBlobs reports that the page may pass a File or a Blob for a file.
	takesBlobs bool
	// named has the shapes that are declared apart, and referred to by name.
	named map[*shape.Shape]*use
}

// A typeWriter turns the shapes of one document into TypeScript types.
type typeWriter struct {
	*document
	nameOf func(*use) string
	// omitsComments gives text that is the same wherever the type is.
	omitsComments bool
}

// write returns the name of a shape that has one, and otherwise its type in full.
func (w typeWriter) write(s *shape.Shape, indent string) string {
	if named := w.named[s]; named != nil {
		return w.nameOf(named)
	}
	return w.expand(s, indent)
}

func (w typeWriter) expand(s *shape.Shape, indent string) string {
	var members []json.RawMessage
	switch {
	case s == nil:
		return "unknown"
	case s.Never:
		return "never"
	case w.takesBlobs && s.Role == shape.File:
		return "Blob | " + w.object(s, indent)
	case s.Ref != nil:
		return w.write(s.Ref, indent)
	case s.Keyword("const") != nil:
		return literal(s.Keyword("const"))
	case json.Unmarshal(s.Keyword("enum"), &members) == nil:
		return join(members, " | ", func(member json.RawMessage) string { return literal(member) })
	}
	write := func(each *shape.Shape) string { return w.write(each, indent) }
	var intersection []string
	if s.Types != nil {
		intersection = append(intersection, join(s.Types, " | ", func(kind string) string { return w.ofKind(s, kind, indent) }))
	} else if s.Fields != nil {
		intersection = append(intersection, w.object(s, indent))
	}
	for _, choices := range [][]*shape.Shape{s.AnyOf, s.OneOf} {
		if choices != nil {
			intersection = append(intersection, join(choices, " | ", write))
		}
	}
	for _, each := range s.AllOf {
		intersection = append(intersection, write(each))
	}
	intersection = slices.DeleteFunc(intersection, func(t string) bool { return t == "unknown" })
	if len(intersection) > 1 {
		return "(" + strings.Join(intersection, ") & (") + ")"
	}
	return cmp.Or(strings.Join(intersection, ""), "unknown")
}

// ofKind returns the type of those of a shape's values that have one JSON Schema type.
func (w typeWriter) ofKind(s *shape.Shape, kind, indent string) string {
	switch kind {
	case "string", "boolean", "null", "number":
		return kind
	case "integer":
		return "number"
	case "array":
		if s.Tuple != nil {
			return "unknown[]"
		}
		item := w.write(s.Items, indent)
		if identifier.MatchString(item) {
			return item + "[]"
		}
		return "Array<" + item + ">"
	case "object":
		return w.object(s, indent)
	}
	return "unknown"
}

func (w typeWriter) object(s *shape.Shape, indent string) string {
	closed := s.IsClosed()
	switch {
	case len(s.Fields) == 0 && closed:
		return emptyObject
	case len(s.Fields) == 0 && s.Keys != nil && s.Keys.Keyword("enum") != nil:
		return "{ [key in " + w.write(s.Keys, indent) + "]?: " + w.write(mapValues(s), indent) + " }"
	case len(s.Fields) == 0:
		return "{ [key: string]: " + w.write(mapValues(s), indent) + " }"
	}
	var out strings.Builder
	out.WriteString("{\n")
	inner := indent + "  "
	for _, field := range s.Fields {
		optional := !slices.Contains(s.Required, field.Name) || s == w.root && slices.Contains(w.optionalFields, field.Name)
		if !w.omitsComments {
			out.WriteString(docComment(fieldDoc(field.Shape), inner))
		}
		out.WriteString(inner + property(field.Name, w.write(field.Shape, inner), optional) + ";\n")
	}
	if !closed {
		out.WriteString(inner + "[key: string]: unknown;\n")
	}
	return out.String() + indent + "}"
}

// mapValues returns the shape of the values of an object with no fields, or nil if they have several.
func mapValues(s *shape.Shape) *shape.Shape {
	switch len(s.Patterns) {
	case 0:
		return s.AdditionalProperties
	case 1:
		return s.Patterns[0].Shape
	}
	return nil
}

func fieldDoc(s *shape.Shape) string {
	text := s.Description
	if s.Default != nil {
		text += "\n@default " + literal(s.Default)
	}
	if string(s.Keyword("deprecated")) == "true" {
		text += "\n@deprecated"
	}
	return text
}

func docComment(text, indent string) string {
	text = strings.NewReplacer("*/", `*\/`, "\r", "").Replace(strings.TrimSpace(text))
	switch {
	case text == "":
		return ""
	case !strings.Contains(text, "\n"):
		return indent + "/** " + text + " */\n"
	}
	return indent + "/**\n" + indent + " * " + strings.ReplaceAll(text, "\n", "\n"+indent+" * ") + "\n" + indent + " */\n"
}

func propertyName(name string) string {
	if identifier.MatchString(name) {
		return name
	}
	return literal(name)
}

// property declares a member. An optional one takes undefined too, since JSON leaves that out.
func property(name, ofType string, optional bool) string {
	if optional && ofType != "unknown" {
		ofType += " | undefined"
	}
	return propertyName(name) + optionalMark(optional) + ": " + ofType
}

func optionalMark(optional bool) string {
	if optional {
		return "?"
	}
	return ""
}

// literal writes a string or parsed JSON, either of which is also a TypeScript type.
func literal(value any) string {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // Strings and valid JSON always encode.
	return strings.TrimSpace(out.String())
}

func join[T any](items []T, separator string, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return cmp.Or(strings.Join(written, separator), "never")
}
