package update_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

// A part is a record type, or a field of one. It shares no code with the SDK.
type part struct {
	name string
	// kind is string, integer, boolean, secret, file, object, list, map or union.
	kind                         string
	optional, nullable, readOnly bool
	// hidden marks a field that a rule keeps from the agent.
	hidden bool
	// replaced marks a field that the tool says is never merged.
	replaced bool
	// fields are those of an object, or the members of a union, and of is what a list or a map holds.
	fields []*part
	of     *part
	tagged bool
}

type object = map[string]any

type dice struct{ *rand.Rand }

func (d dice) chance(oneIn int) bool { return d.IntN(oneIn) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// newObject returns an object whose fields are of the given kinds.
func (d dice) newObject(depth int, kinds []string) *part {
	p := &part{kind: "object"}
	for _, i := range d.Perm(len(words))[:2+d.IntN(3)] {
		field := d.newPart(depth, kinds)
		field.name, field.optional = words[i], !d.chance(3)
		field.nullable = field.optional && d.chance(4) && slices.Contains(kinds, "nullable")
		field.readOnly = field.kind == "string" && len(p.fields) > 0 && d.chance(8)
		p.fields = append(p.fields, field)
	}
	return p
}

var words = []string{"title", "colour", "amount", "owner", "label", "place", "state", "motto"}

func (d dice) newPart(depth int, kinds []string) *part {
	kind := pick(d, kinds...)
	switch {
	case kind == "nullable" || depth > 1 && slices.Contains([]string{"object", "list", "map", "union"}, kind):
		return &part{kind: "string"}
	case kind == "object":
		return d.newObject(depth+1, kinds)
	case (kind == "list" || kind == "map") && d.chance(3):
		return &part{kind: kind, of: &part{kind: "string"}}
	case kind == "map":
		return &part{kind: kind, of: d.newObject(depth+1, kinds)}
	case kind == "list":
		item := d.newObject(depth+1, kinds)
		item.fields = append(item.fields, &part{name: "id", kind: "string", readOnly: d.chance(2)})
		return &part{kind: kind, of: item}
	case kind == "union":
		member := func(own string) *part {
			return &part{name: own, kind: "object", fields: []*part{{name: own, kind: "string", optional: true}, {name: "holder", kind: "string", optional: true}}}
		}
		return &part{kind: kind, tagged: d.chance(2), fields: []*part{member("iban"), member("card")}}
	}
	return &part{kind: kind}
}

func (p *part) field(name string) *part {
	if i := slices.IndexFunc(p.fields, func(f *part) bool { return f.name == name }); i >= 0 {
		return p.fields[i]
	}
	return nil
}

// walk visits each field with its path, as a rule writes it.
func (p *part) walk(path string, visit func(path string, field *part)) {
	if p.of != nil {
		p.of.walk(path, visit)
	}
	for i := 0; p.kind == "object" && i < len(p.fields); i++ {
		visit(path+p.fields[i].name, p.fields[i])
		p.fields[i].walk(path+p.fields[i].name+".", visit)
	}
}

func (p *part) schema() object {
	s := object{"type": p.kind}
	switch p.kind {
	case "secret":
		s = object{"type": "string", "format": "password"}
	case "file":
		s = object{"type": "object", "x-webmcp-role": "file", "properties": object{"name": object{"type": "string"}, "text": object{"type": "string"},
			"data": object{"type": "string", "title": "File content"}}}
	case "list":
		s = object{"type": "array", "items": p.of.schema()}
	case "map":
		s = object{"type": "object", "additionalProperties": p.of.schema()}
	case "object":
		properties, required := object{}, []string{}
		for _, field := range p.fields {
			if properties[field.name] = field.schema(); !field.optional {
				required = append(required, field.name)
			}
		}
		s["properties"], s["required"], s["additionalProperties"] = properties, required, false
	case "union":
		var members []object
		for _, member := range p.fields {
			members = append(members, member.schema())
			if last := members[len(members)-1]; p.tagged {
				last["properties"].(object)["kind"], last["required"] = object{"type": "string", "enum": []string{member.name}}, []string{"kind"}
			}
		}
		s = object{"anyOf": members}
	}
	if p.nullable {
		s = object{"anyOf": []object{s, {"type": "null"}}}
	}
	if p.readOnly {
		s["readOnly"] = true
	}
	return s
}

// newValue returns a value that is not empty. With forAgent, it has only what an agent may send.
func (d dice) newValue(p *part, forAgent bool) any {
	text := fmt.Sprint("v", d.IntN(1e6))
	switch p.kind {
	case "integer":
		return float64(1 + d.IntN(1e6))
	case "boolean":
		return true
	case "file":
		return object{"name": "a.txt", "text": text}
	case "list":
		return []any{d.newValue(p.of, forAgent), d.newValue(p.of, forAgent)}
	case "map":
		return object{"k1": d.newValue(p.of, forAgent), "k2": d.newValue(p.of, forAgent)}
	case "union":
		member := pick(d, p.fields...)
		value := object{member.name: text, "holder": text}
		if p.tagged {
			value["kind"] = member.name
		}
		return value
	case "object":
		value := object{}
		for i, field := range p.fields {
			if (!forAgent || !field.hidden && !field.readOnly) && (i == 0 || !field.optional || !d.chance(4)) {
				value[field.name] = d.newValue(field, forAgent)
			}
		}
		return value
	}
	return text
}

// seen returns a value as an agent that knows it would send it back.
func seen(p *part, value any, withIDs bool) any {
	return p.transform(value, func(field *part, member any) any {
		if field == nil || field.hidden || field.readOnly && (field.name != "id" || !withIDs) {
			return nil
		}
		return member
	})
}

// transform copies a value, with edit applied to each field. The field is nil for a member that the type lacks.
func (p *part) transform(value any, edit func(field *part, member any) any) any {
	if items, isList := value.([]any); isList {
		copied := []any{}
		for _, item := range items {
			copied = append(copied, p.of.transform(item, edit))
		}
		return copied
	}
	members, isObject := value.(object)
	if !isObject || p.kind == "union" || p.kind == "file" {
		return value
	}
	copied := object{}
	for name, member := range members {
		field := p.field(name)
		if p.kind == "map" {
			copied[name] = p.of.transform(member, edit)
		} else if member = edit(field, member); member != nil && field != nil {
			copied[name] = field.transform(member, edit)
		} else if member != nil {
			copied[name] = member
		}
	}
	return copied
}

// change returns what an agent sends to change a part of a value, and what the value must then be.
// If merges is false, the tool says that a map or a union is replaced, so the agent sends all of it.
func (d dice) change(p *part, old any, merges bool) (sent, want any) {
	members, _ := old.(object)
	merges = merges && !p.replaced
	switch {
	case old == nil || p.of == nil && p.fields == nil || !merges && (p.kind == "map" || p.kind == "union"):
	case p.kind == "list":
		items := old.([]any)
		sentItems := seen(p, old, merges).([]any)
		switch fresh := d.newValue(p.of, true); d.IntN(3) {
		case 0:
			return sentItems[1:], items[1:]
		case 1:
			return append(sentItems, fresh), append(slices.Clone(items), fresh)
		}
		if first := p.of.fields; first != nil && !first[0].hidden && first[0].kind == "string" {
			edited := maps.Clone(items[0].(object))
			edited[first[0].name], sentItems[0].(object)[first[0].name] = "edited", "edited"
			return sentItems, append([]any{edited}, items[1:]...)
		}
		return sentItems[:1], items[:1]
	case p.kind == "union" && d.chance(3):
		if fresh := d.newValue(p, true).(object); (fresh["iban"] == nil) != (members["iban"] == nil) {
			return fresh, fresh
		}
		fallthrough
	case p.kind == "union":
		change := object{"holder": "edited"}
		if p.tagged {
			change["kind"] = members["kind"]
		}
		return change, with(members, "holder", "edited")
	case p.kind == "map" && d.chance(2):
		return object{"k1": nil}, with(members, "k1", nil)
	case p.kind == "map":
		sent, want := d.change(p.of, members["k2"], merges)
		return object{"k2": sent}, with(members, "k2", want)
	default:
		field := pick(d, p.fields...)
		if field.hidden || field.readOnly {
			return object{}, old
		} else if field.optional && merges && d.chance(4) {
			return object{field.name: nil}, with(members, field.name, nil)
		}
		sent, want := d.change(field, members[field.name], merges)
		return object{field.name: sent}, with(members, field.name, want)
	}
	fresh := d.newValue(p, true)
	return fresh, fresh
}

func with(members object, name string, value any) object {
	changed := maps.Clone(members)
	changed[name] = value
	return changed
}

// withoutEmpty makes null, an empty value and an absent one alike, as they are to an application.
func withoutEmpty(value any) any {
	switch value := value.(type) {
	case object:
		if text, isFile := value["text"].(string); isFile {
			return base64.StdEncoding.EncodeToString([]byte(text)) // as a route gets it
		}
		kept := object{}
		for name, member := range value {
			if member = withoutEmpty(member); member != nil {
				kept[name] = member
			}
		}
		if len(kept) > 0 {
			return kept
		}
	case []any:
		var kept []any
		for _, item := range value {
			kept = append(kept, withoutEmpty(item))
		}
		if len(kept) > 0 {
			return kept
		}
	default:
		if value != "" && value != false && value != 0.0 {
			return value
		}
	}
	return nil
}
