package jsgen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	orderedmap "github.com/pb33f/ordered-map/v2"
)

const emptyObject = "Record<string, never>"

// A node is the part of a JSON Schema that a TypeScript type can express.
type node struct {
	never bool // the schema false

	Ref                  string           `json:"$ref"`
	Defs                 map[string]*node `json:"$defs"`
	Definitions          map[string]*node
	Type                 any
	Description          string
	Default, Const       json.RawMessage
	Deprecated           bool
	Enum                 []json.RawMessage
	Properties           *orderedmap.OrderedMap[string, *node]
	Required             []string
	AdditionalProperties *node
	PatternProperties    map[string]*node
	Items                *node
	PrefixItems          []*node
	AnyOf, OneOf, AllOf  []*node
}

func (n *node) UnmarshalJSON(data []byte) error {
	if data[0] != '{' { // true, false, or an older draft's list of items
		n.never = data[0] == 'f'
		return nil
	}
	type plain node
	return json.Unmarshal(data, (*plain)(n))
}

// A typeWriter turns schemas into types. They are written in place, so two Go types
// of one name never meet; only a $ref gets an alias, named after its tool.
type typeWriter struct {
	aliases strings.Builder
	taken   map[string]bool

	root   *node
	prefix string
	refs   map[string]string
}

func (w *typeWriter) document(root *node, name string) string {
	w.root, w.prefix, w.refs = root, name, map[string]string{}
	return w.write(root, "    ")
}

func (w *typeWriter) write(n *node, indent string) string {
	switch {
	case n == nil:
		return "unknown"
	case n.never:
		return "never"
	case n.Ref != "":
		return w.alias(n.Ref)
	case n.Const != nil:
		return literal(n.Const)
	case n.Enum != nil:
		return join(n.Enum, " | ", func(member json.RawMessage) string { return literal(member) })
	}
	write := func(each *node) string { return w.write(each, indent) }
	var all []string
	if names, several := n.Type.([]any); several {
		all = append(all, join(names, " | ", func(name any) string { return w.named(n, name, indent) }))
	} else if n.Type != nil || n.Properties != nil {
		all = append(all, w.named(n, cmp.Or(n.Type, "object"), indent))
	}
	for _, choices := range [][]*node{n.AnyOf, n.OneOf} {
		if choices != nil {
			all = append(all, join(choices, " | ", write))
		}
	}
	for _, each := range n.AllOf {
		all = append(all, write(each))
	}
	if all = slices.DeleteFunc(all, func(t string) bool { return t == "unknown" }); len(all) > 1 {
		return "(" + strings.Join(all, ") & (") + ")"
	}
	return cmp.Or(strings.Join(all, ""), "unknown")
}

func (w *typeWriter) named(n *node, name any, indent string) string {
	switch name {
	case "string", "boolean", "null", "number":
		return fmt.Sprint(name)
	case "integer":
		return "number"
	case "array":
		if n.PrefixItems != nil {
			return "unknown[]"
		}
		item := w.write(n.Items, indent)
		if identifier.MatchString(item) {
			return item + "[]"
		}
		return "Array<" + item + ">"
	case "object":
		return w.object(n, indent)
	}
	return "unknown"
}

func (w *typeWriter) object(n *node, indent string) string {
	closed := n.AdditionalProperties != nil && n.AdditionalProperties.never && n.PatternProperties == nil
	if n.Properties.Len() == 0 {
		values := n.AdditionalProperties
		for _, each := range n.PatternProperties {
			if values = each; len(n.PatternProperties) > 1 {
				values = nil
			}
		}
		if closed {
			return emptyObject
		}
		return "{ [key: string]: " + w.write(values, indent) + " }"
	}
	var out strings.Builder
	out.WriteString("{\n")
	inner := indent + "  "
	for name, field := range n.Properties.FromOldest() {
		fmt.Fprintf(&out, "%s%s%s%s: %s;\n", docComment(field.doc(), inner), inner,
			propertyName(name), optionalMark(!slices.Contains(n.Required, name)), w.write(field, inner))
	}
	if !closed {
		out.WriteString(inner + "[key: string]: unknown;\n")
	}
	return out.String() + indent + "}"
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	word       = regexp.MustCompile(`[A-Za-z0-9]+`)
)

func (w *typeWriter) alias(ref string) string {
	if name, ok := w.refs[ref]; ok {
		return name
	}
	last := ref[strings.LastIndex(ref, "/")+1:]
	target := map[string]*node{"#": w.root, "#/$defs/" + last: w.root.Defs[last], "#/definitions/" + last: w.root.Definitions[last]}[ref]
	if target == nil {
		return "unknown"
	}
	base := "_" + join(word.FindAllString(w.prefix+" "+last, -1), "", func(s string) string { return strings.ToUpper(s[:1]) + s[1:] })
	name := base
	for i := 2; w.taken[name]; i++ {
		name = base + strconv.Itoa(i)
	}
	w.taken[name], w.refs[ref] = true, name
	body := w.write(target, "") // may add aliases of its own
	fmt.Fprintf(&w.aliases, "\ntype %s = %s;\n", name, body)
	return name
}

func (n *node) doc() string {
	if n == nil {
		return ""
	}
	text := n.Description
	if n.Default != nil {
		text += "\n@default " + literal(n.Default)
	}
	if n.Deprecated {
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
	_ = enc.Encode(value)
	return strings.TrimSpace(out.String())
}

func join[T any](items []T, separator string, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return cmp.Or(strings.Join(written, separator), "never")
}
