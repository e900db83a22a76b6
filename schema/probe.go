package schema

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
)

// A prober finds values that the schema accepts and the Go type does not, such
// as an int64 overflow or a bad IP address. The codec stops at its first, so each
// value is tried alone. It runs only on input that is already known to be wrong.
type prober struct {
	limit    int
	findings []finding
}

func (c *compiled) codecFindings(tree any) []finding {
	if len(c.hints) == 0 {
		return nil
	}
	p := prober{limit: c.opts.MaxFaults + 1}
	p.visit(tree, c.root, make([]string, 0, 16))
	return p.findings
}

func (p *prober) visit(v any, n *node, location []string) {
	if v == nil || n == nil || len(p.findings) >= p.limit {
		return
	}
	if n.hint.goType != nil {
		if describe := probe(v, n); describe != nil {
			p.findings = append(p.findings, finding{slices.Clone(location), describe})
		}
		return
	}
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			p.visit(item, n.item(i), append(location, strconv.Itoa(i)))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if len(p.findings) >= p.limit {
				return
			}
			if n.keys != nil && n.keys.hint.goType != nil {
				if describe := probe(name, n.keys); describe != nil {
					p.findings = append(p.findings, finding{slices.Concat(location, []string{name}), func(shown string, _ any) string {
						if shown != hiddenValue {
							shown = "the key"
						}
						return describe(shown, name)
					}})
				}
			}
			p.visit(v[name], n.member(name), append(location, name))
		}
	}
	for _, same := range n.also {
		p.visit(v, same, location)
	}
}

func probe(v any, n *node) func(shown string, value any) string {
	t := n.hint.goType
	if kind := typeName(v); n.kind != "" && kind != n.kind && (kind != "number" || n.kind != "integer") {
		return nil // the validator has reported it
	}
	if t.Kind() == reflect.Interface && holdsUnsafeInteger(v) {
		return func(string, any) string {
			return "holds a whole number too large to keep exactly; send it as a string"
		}
	}
	data := encodeTree(v)
	if n.hint.quoted {
		data = []byte(scalarText(v))
	}
	err := jsonv2.Unmarshal(data, reflect.New(t).Interface(), numberCodec)
	if err == nil {
		return nil
	}
	return func(shown string, _ any) string {
		own := readsJSON(t) || n.kind == "string" && !n.hint.quoted
		switch {
		case n.schema.Format != nil:
			return describeFormat(shown, n.schema.Format.Name)
		case n.kind == "string" && t.Kind() == reflect.Slice && reflect.PointerTo(t).NumMethod() == 0:
			return shown + " is not valid base64"
		case own:
			return shown + " is not valid" + ownReason(err, shown)
		case isIntegerKind(t.Kind()):
			low, high := integerRange(t)
			return fmt.Sprintf("%s is outside the range %s to %s", shown, low, high)
		}
		return shown + " holds a number that is too large"
	}
}

// ownReason passes on what a type's own method said, unless it speaks of Go or may echo a secret.
func ownReason(err error, shown string) string {
	if inner := errors.Unwrap(err); inner != nil && strings.HasPrefix(err.Error(), "json:") {
		err = inner
	}
	if reason := err.Error(); shown != hiddenValue && !strings.Contains(reason, "Go ") {
		return ": " + shorten(reason, 200)
	}
	return ""
}
