package update

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// Merged is the agent's change applied to the record that it is about.
type Merged struct {
	// Body is what to send. It must not be sent if there are faults, or a mistake.
	Body json.RawMessage
	// Faults are what the agent can correct. Mistake is for the programmer: it says why a field has no source.
	Faults  []schema.Fault
	Mistake error
	// AgentCanMend reports that the faults cover the mistake.
	AgentCanMend bool
	removals     []removal
}

// Merge applies the agent's body, as a JSON merge patch, to the record that the read returned. The
// change may be nil. It takes time in step with their sizes.
func (p *Plan) Merge(record, change json.RawMessage) Merged {
	m := merger{Plan: p, Merged: Merged{AgentCanMend: true}}
	if rawjson.IsAbsent(change) {
		change = nil
	}
	body := fieldOf(p.Input, p.Body).Shape
	if p.Body == "" {
		body = p.Input
	}
	m.Body, _ = m.value(record, change, body, p.top())
	return m.Merged
}

type merger struct {
	*Plan
	Merged
	// names is the path to the member that is being merged, from the top of the body.
	names []string
}

func (m *merger) refuse(path, message string) {
	if fault := (schema.Fault{Path: path, Message: message}); len(m.Faults) < maxFaults && !slices.Contains(m.Faults, fault) {
		m.Faults = append(m.Faults, fault)
	}
}

const maxFaults = 20

// unsourced refuses the call for a field whose present value the record does not give in a form that can be sent back.
func (m *merger) unsourced(at position, why string) {
	if m.Mistake == nil {
		m.Mistake = fmt.Errorf("%s takes %q, and %s %s; if the route keeps a field that is left out, add webmcp.SafeToOmit(%[2]q)", m.Route, at.path, m.Read, why)
	}
	if at.hidden {
		m.AgentCanMend = false
		return
	}
	m.refuse(at.path, "is required, since the site's record does not give its present value; send the value that it is to have")
}

// value merges one value. The change is nil where the agent has not touched it. It reports false for an
// old value that is not of the type that the route takes.
func (m *merger) value(old, change json.RawMessage, s *shape.Shape, at position) (_ json.RawMessage, fits bool) {
	s = cmp.Or(s, &shape.Shape{}).Resolve()
	switch kind := rawjson.Kind(change); {
	case change == nil && !hasKind(old, s, at):
		return nil, false
	case change == nil && rawjson.Kind(old) == '[':
		return m.copyList(old, s, at)
	case change == nil && rawjson.Kind(old) == '{':
		object := branchFor(s, old)
		return m.object(old, nil, object, at.branch(s, object))
	case change == nil:
		return old, true
	case kind == '[':
		return m.replaceList(old, change, s, at), true
	case kind != '{' || s.Role == shape.File:
		return change, true
	}
	object, isSameKind := branchForChange(s, old, change)
	at = at.branch(s, object)
	if !isSameKind || rawjson.Kind(old) != '{' {
		old = nil
	}
	return m.object(old, change, object, at)
}

func (m *merger) copyList(old json.RawMessage, s *shape.Shape, at position) (_ json.RawMessage, fits bool) {
	fits, at = true, at.item()
	items := partOf(s, func(s *shape.Shape) *shape.Shape { return s.Items })
	return rawjson.MapItems(old, func(item json.RawMessage) json.RawMessage {
		copied, itemFits := m.value(item, nil, items, at)
		fits = fits && itemFits
		return copied
	}), fits
}

// object merges the members of an object or a map. The old one is nil if the change makes a new one.
func (m *merger) object(old, change json.RawMessage, s *shape.Shape, at position) (_ json.RawMessage, fits bool) {
	at.inMessage = at.inMessage || s.Role == shape.Message
	isOpen := isMap(s) || s.IsUntyped()
	if change != nil && isOpen && m.Style == Mask {
		at.resets = true // a mask names a whole map
	}
	changes, entry := rawjson.Index(change), at.entry()
	var merged rawjson.Object
	fits = true
	record := oldObject{old, s}
	add := func(name string, old json.RawMessage) {
		field := fieldOf(s, name)
		change := changes[field.Name]
		if change != nil && field.Shape != nil && !at.replaced {
			m.checkMergeable(record, field, old, change, at)
		}
		delete(changes, field.Name)
		m.names = append(m.names, name)
		var value json.RawMessage
		if field.Shape == nil && isOpen && (change != nil || valuesOf(s) != nil || s.Fields == nil) {
			var entryFits bool
			value, entryFits = m.entry(old, change, valuesOf(s), entry)
			fits = fits && entryFits
		} else {
			value = m.field(old, change, field, at)
		}
		m.names = m.names[:len(m.names)-1]
		if value != nil {
			merged = append(merged, rawjson.Member{Name: name, Value: value})
		}
	}
	at.replaced = at.replaced && change != nil
	entry.replaced = at.replaced
	for name, value := range rawjson.Members(old) {
		add(string(name), value)
	}
	for name := range rawjson.Members(change) {
		if changes[string(name)] != nil {
			add(string(name), nil)
		}
	}
	m.checkSources(merged, record, at)
	return merged.JSON(), fits
}

// entry merges one entry of a map. It returns nil for one that goes.
func (m *merger) entry(old, change json.RawMessage, s *shape.Shape, at position) (_ json.RawMessage, fits bool) {
	switch {
	case at.replaced && change == nil:
		return nil, true
	case !at.replaced && change != nil && rawjson.IsAbsent(change):
		m.removals = append(m.removals, removal{slices.Clone(m.names), old})
		return nil, true
	}
	return m.value(old, change, s, at)
}

// field merges one member of an object, which its shape may not declare. It returns nil for one that is not sent.
func (m *merger) field(old, change json.RawMessage, field shape.Field, outer position) json.RawMessage {
	at := m.member(outer, field)
	switch isShown := field.Shape != nil && field.HiddenBy == "" && !isReadOnly(field); {
	case change != nil && m.unread[field.Shape]:
		return change
	case change != nil && (at.replaced || field.Shape == nil):
	case change != nil && rawjson.IsAbsent(change):
		m.removals = append(m.removals, removal{slices.Clone(m.names), old})
		return cleared(field)
	case change != nil && len(rawjson.Index(change)) == 0 && rawjson.Kind(change) == '{' && isMap(field.Shape.Resolve()) && old != nil:
		m.refuse(at.path, "is merged, so {} would change nothing; set each entry that is to go to null")
	case change != nil:
	case at.replaced && isShown:
		if m.holdsUnseen(old, field.Shape, at, false) {
			m.refuse(at.path, "must not be left out, since it holds more than this tool shows")
		}
		return nil
	case m.isNotTaken(field, outer, at), field.Shape == nil && m.isNamedSafeToOmit(at.path):
		return nil
	case isUnreadable(field.Shape, at.record, at.result):
		if field.Shape == nil && !m.Documented && m.needsSource(at, field) && !rawjson.IsBlank(old) {
			at.hidden = true
			m.unsourced(at, "may give only a stand-in for it, since it is a secret or a file")
		}
		return nil
	}
	value, fits := m.value(old, change, field.Shape, at)
	if fits {
		return value
	}
	if m.needsSource(at, field) {
		m.unsourced(at, "gives it in another type")
	}
	return nil
}

// isNotTaken reports whether a document says that the route does not take a member of the record. One that it
// does not know is sent back, and so is a readOnly one below the top, which may be all that identifies its object.
func (m *merger) isNotTaken(field shape.Field, outer, at position) bool {
	isAtTop := len(m.names) == 1
	isOwnField := field.Shape != nil && m.inBody(at.path)
	return m.Documented && (!isOwnField && at.record != nil && outer.record != nil || isAtTop && isReadOnly(field))
}

// hasKind reports whether a value of the record is of a JSON type that the route takes there. A
// type that reads itself may take a scalar in either form, as protojson does.
func hasKind(value json.RawMessage, s *shape.Shape, at position) bool {
	kind := rawjson.TypeName(value)
	if kind == "null" || kind == s.Kind() {
		return true
	}
	kinds := kindsOf(s)
	isScalar := func(kind string) bool { return kind != "object" && kind != "array" }
	isLenient := at.inMessage || s.GoType != nil && s.Kind() == "string"
	return kinds == nil || slices.Contains(kinds, kind) || isLenient && isScalar(kind) && slices.ContainsFunc(kinds, isScalar)
}
