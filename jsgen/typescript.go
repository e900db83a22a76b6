package jsgen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
)

const emptyObject = "Record<string, never>"

var (
	identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	word       = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// A typeWriter turns shapes into TypeScript types. Types are written in place, so two Go
// types of one name never meet. Only a $ref gets an alias, which is named after its tool.
type typeWriter struct {
	aliases    strings.Builder
	takenNames map[string]bool

	// These describe the schema that is being written.
	root           *shape.Shape
	optionalFields []string
	takesBlobs     bool
	aliasPrefix    string
	aliasOf        map[*shape.Shape]string
}

// document returns the type of a whole schema, in which the named fields may be left out
// even if the schema requires them.
func (w *typeWriter) document(root *shape.Shape, name string, optionalFields []string) string {
	w.root, w.optionalFields, w.aliasPrefix, w.aliasOf = root, optionalFields, name, map[*shape.Shape]string{}
	return w.write(root, "    ")
}

// input returns the type of a tool's input. The page may pass a File or a Blob for a file, but
// a page tool's implementation gets the same type, and only ever a file's JSON.
func (w *typeWriter) input(root *shape.Shape, t webmcp.ManifestTool) string {
	w.takesBlobs = t.TakesFiles && !t.Page
	defer func() { w.takesBlobs = false }()
	return w.document(root, t.Name+" input", t.ScopeFields)
}

func (w *typeWriter) write(s *shape.Shape, indent string) string {
	var members []json.RawMessage
	switch {
	case s == nil:
		return "unknown"
	case s.Never:
		return "never"
	case w.takesBlobs && s.Role == shape.File:
		return "Blob | " + w.object(s, indent)
	case s.Ref != nil:
		return w.alias(s.Ref)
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
func (w *typeWriter) ofKind(s *shape.Shape, kind, indent string) string {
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

func (w *typeWriter) object(s *shape.Shape, indent string) string {
	closed := s.IsClosed()
	switch {
	case len(s.Fields) == 0 && closed:
		return emptyObject
	case len(s.Fields) == 0:
		return "{ [key: string]: " + w.write(mapValues(s), indent) + " }"
	}
	var out strings.Builder
	out.WriteString("{\n")
	inner := indent + "  "
	for _, field := range s.Fields {
		optional := !slices.Contains(s.Required, field.Name) || s == w.root && slices.Contains(w.optionalFields, field.Name)
		fmt.Fprintf(&out, "%s%s%s%s: %s;\n", docComment(fieldDoc(field.Shape), inner), inner,
			propertyName(field.Name), optionalMark(optional), w.write(field.Shape, inner))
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

// alias returns the name of the type that a $ref points to, and declares it the first time.
func (w *typeWriter) alias(target *shape.Shape) string {
	if name, ok := w.aliasOf[target]; ok {
		return name
	}
	words := word.FindAllString(w.aliasPrefix+" "+path.Base(target.Pointer()), -1)
	base := "_" + join(words, "", func(s string) string { return strings.ToUpper(s[:1]) + s[1:] })
	name := base
	for i := 2; w.takenNames[name]; i++ {
		name = base + strconv.Itoa(i)
	}
	w.takenNames[name], w.aliasOf[target] = true, name
	body := w.write(target, "") // This may declare other aliases, so it comes before this one's first line.
	fmt.Fprintf(&w.aliases, "\ntype %s = %s;\n", name, body)
	return name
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
