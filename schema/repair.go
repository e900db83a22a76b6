package schema

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A repairer is the pass before validation. It applies defaults and rewrites
// values that have exactly one reading; whatever it leaves wrong, the validator refuses.
type repairer struct {
	*compiled
	path    [8]step // the first steps down to the current value, for notes
	depth   int
	repairs []string
	changed bool
	inexact bool // some value cannot be held exactly; explain finds which
}

type step struct {
	name  string
	index int // -1 for a member of an object
}

func (r *repairer) read(data []byte) (any, *Error) {
	var tree any
	if len(bytes.TrimSpace(data)) > 0 {
		var refusal *Error
		if tree, refusal = parse(data, r.opts, 0); refusal != nil {
			return nil, refusal
		}
	} else if r.opts.Strict || r.root.kind != "object" {
		return nil, refuse("the input is empty; send a JSON value, such as {}")
	}
	if tree == nil && !r.opts.Strict && r.root.kind == "object" && r.root.schema.Validate(nil) != nil {
		tree = map[string]any{}
		r.note("read no input as {}")
	}
	return r.value(tree, r.root), nil
}

func (r *repairer) note(what string) {
	r.changed = true
	if len(r.repairs) >= r.opts.MaxFaults {
		return
	}
	path := ""
	for _, s := range r.path[:min(r.depth, len(r.path))] {
		if s.index >= 0 {
			path = indexPath(path, s.index)
		} else if path = keyPath(path, s.name); slices.Contains(r.secrets, s.name) {
			break
		}
	}
	r.repairs = append(r.repairs, Fault{path, what}.Error())
}

func (r *repairer) enter(s step) {
	if r.depth < len(r.path) {
		r.path[r.depth] = s
	}
	r.depth++
}

func (r *repairer) child(s step, v any, n *node) any {
	r.enter(s)
	v = r.value(v, n)
	r.depth--
	return v
}

func (r *repairer) value(v any, n *node) any {
	if v == nil || n == nil {
		return v
	}
	if !r.opts.Strict {
		v = r.respell(r.convert(v, n), n)
	}
	switch value := v.(type) {
	case json.Number:
		// JSON Schema calls 5.0 and 1e2 integers, so the codec must read them, strict or not.
		if n.kind == "integer" && !isPlainInteger(value) {
			if exact := rat(value); exact.IsInt() {
				v = json.Number(exact.RatString())
				r.note("read the number as an integer")
			}
		}
	case []any:
		for i, item := range worthChecking(value, n.schema, r.opts.MaxFaults) {
			value[i] = r.child(step{index: i}, item, n.item(i))
		}
	case map[string]any:
		r.object(value, n)
	}
	if t := n.hint.goType; t != nil && t.Kind() == reflect.Interface && holdsUnsafeInteger(v) {
		r.inexact = true
	}
	for _, same := range n.also {
		v = r.value(v, same)
	}
	return v
}

func (r *repairer) object(members map[string]any, n *node) {
	if n.others != nil || n.patterns != nil {
		for name, member := range members {
			if n.schema.Properties[name] == nil {
				members[name] = r.child(step{name, -1}, member, n.member(name))
			}
		}
	}
	for i := range n.properties {
		p := &n.properties[i]
		r.enter(step{p.name, -1})
		member, present := members[p.name]
		if present && !r.opts.Strict && (member == nil && p.nullIsAbsent || member == "" && p.blankIsAbsent) {
			delete(members, p.name)
			present = false
			r.note("read an empty value as absent")
		}
		if !present && p.fallback != nil && r.depth <= r.opts.MaxDepth {
			member, present, r.changed = copyTree(*p.fallback), true, true
		}
		if present {
			// Before the first change nothing needs storing, and most inputs have none.
			if member = r.value(member, p.node); r.changed {
				members[p.name] = member
			}
		}
		r.depth--
	}
}

// thousands matches text that is a fraction in JSON and a whole number in much of the world.
var thousands = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)

// convert gives v the type that n wants, where that has one reading.
func (r *repairer) convert(v any, n *node) any {
	switch value := v.(type) {
	case string:
		return r.convertText(v, strings.TrimSpace(value), n)
	case json.Number:
		// A browser has already rounded a longer number, and dropped the zero of 1.10.
		if n.kind == "string" && (isSafeInteger(value) || n.hint.quoted) {
			r.note("read the number as a string")
			return string(value)
		}
	case bool:
		if n.hint.quoted && n.hint.goType.Kind() == reflect.Bool {
			r.note("read the boolean as a string")
			return string(encodeTree(value))
		}
	}
	return v
}

func (r *repairer) convertText(original any, text string, n *node) any {
	switch n.kind {
	case "integer", "number":
		if len(text) <= r.opts.MaxNumberLength && isNumber(text) &&
			(n.kind == "number" || rat(json.Number(text)).IsInt() && !thousands.MatchString(text)) {
			r.note("read the string as a number")
			return json.Number(text)
		}
	case "boolean":
		if isTrue := strings.EqualFold(text, "true"); isTrue || strings.EqualFold(text, "false") {
			r.note("read the string as a boolean")
			return isTrue
		}
	case "array", "object":
		if inner, refusal := parse([]byte(text), r.opts, r.depth); refusal == nil && typeName(inner) == n.kind {
			r.note("read the string as JSON")
			return inner
		}
	}
	return original
}

// respell corrects the case of an enum member, when only one member matches.
func (r *repairer) respell(v any, n *node) any {
	text, isText := v.(string)
	if !isText || n.schema.Enum == nil {
		return v
	}
	var match any
	matches := 0
	for _, member := range n.schema.Enum.Values {
		name, isText := member.(string)
		if isText && name == text {
			return v
		}
		if isText && strings.EqualFold(name, strings.TrimSpace(text)) {
			match = member
			matches++
		}
	}
	if matches != 1 {
		return v
	}
	r.note("corrected the spelling of the enum member")
	return match
}

// holdsUnsafeInteger finds whole numbers that a float64 inside an any would round.
func holdsUnsafeInteger(v any) bool {
	switch v := v.(type) {
	case json.Number:
		if !isPlainInteger(v) || isSafeInteger(v) {
			return false
		}
		f, _ := v.Float64()
		return string(encodeTree(f)) != string(v)
	case []any:
		return slices.ContainsFunc(v, holdsUnsafeInteger)
	case map[string]any:
		for _, member := range v {
			if holdsUnsafeInteger(member) {
				return true
			}
		}
	}
	return false
}
