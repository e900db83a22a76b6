package update

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// replaceList returns the agent's list. An item keeps what the agent cannot see of the old one that has its
// ID, or that looked the same. If an old item with such parts is gone and an unknown one has come, the two
// may be one item, changed, so the call is refused.
func (m *merger) replaceList(old, change json.RawMessage, list *shape.Shape, at position) json.RawMessage {
	s := cmp.Or(partOf(list, func(s *shape.Shape) *shape.Shape { return s.Items }), &shape.Shape{}).Resolve()
	if !slices.ContainsFunc(s.Held(), func(s *shape.Shape) bool { return s.Fields != nil }) {
		return change
	}
	at = at.item()
	at.resets, at.replaced = true, true
	olds, news := slices.Collect(rawjson.Items(old)), slices.Collect(rawjson.Items(change))
	matches, isMatched := make([]json.RawMessage, len(news)), make([]bool, len(olds))
	for _, keyOf := range []func(json.RawMessage, *shape.Shape) string{idOf, looksOf} {
		unmatched := map[string][]int{}
		for i, item := range olds {
			if key := keyOf(item, s); key != "" && !isMatched[i] {
				unmatched[key] = append(unmatched[key], i)
			}
		}
		for i, item := range news {
			if key := keyOf(item, s); matches[i] == nil && len(unmatched[key]) > 0 {
				j := unmatched[key][0]
				matches[i], isMatched[j], unmatched[key] = olds[j], true, unmatched[key][1:]
			}
		}
	}
	gainsUnnamed, i := false, -1
	merged := rawjson.MapItems(change, func(item json.RawMessage) json.RawMessage {
		if i++; matches[i] == nil && idOf(item, s) == "" {
			gainsUnnamed = true
		} else if matches[i] == nil && slices.ContainsFunc(branchFor(s, item).Hidden, isItemID) {
			m.refuse(fmt.Sprintf("%s[%d]", at.path, i), "has an id that no other item of the record has left; leave the id out for a new item")
		}
		value, _ := m.value(matches[i], item, s, at)
		return value
	})
	for j, item := range olds {
		if hasID := idOf(item, s) != ""; gainsUnnamed && !isMatched[j] && m.holdsUnseen(item, s, at, !hasID) {
			m.refuse(at.path, "has items that hold more than this tool shows, which changing one would erase; "+
				"send each item that stays with its id, or else just as it is, and add and remove items in separate calls")
			break
		}
	}
	return merged
}

// idOf returns the ID of an item, or "" if it has none that the agent can give.
func idOf(item json.RawMessage, s *shape.Shape) string {
	object := branchFor(s, item)
	for name, value := range rawjson.Members(item) {
		if field := fieldOf(object, string(name)); field.Shape != nil && isItemID(field) && !rawjson.IsBlank(value) {
			return rawjson.Text(value)
		}
	}
	return ""
}

// looksOf is the same for two items that look alike to the agent.
func looksOf(item json.RawMessage, s *shape.Shape) string { return canonical(Shown(item, s)) }

// Shown returns a value with only the members that a shape shows, and without those that are optional and blank.
func Shown(value json.RawMessage, s *shape.Shape) json.RawMessage {
	s = s.Resolve()
	switch kind := rawjson.Kind(value); {
	case kind == '[' && s.Items != nil:
		return rawjson.MapItems(value, func(item json.RawMessage) json.RawMessage { return Shown(item, s.Items) })
	case kind != '{':
		return value
	}
	s = branchFor(s, value)
	var shown rawjson.Object
	for name, member := range rawjson.Members(value) {
		switch field := fieldOf(s, string(name)); {
		case field.Shape == nil && (s.Fields == nil || valuesOf(s) != nil):
			shown = append(shown, rawjson.Member{Name: field.Name, Value: Shown(member, cmp.Or(valuesOf(s), &shape.Shape{}))})
		case field.Shape != nil && field.HiddenBy == "" && (s.Requires(field.Name) || !rawjson.IsBlank(member)):
			shown = append(shown, rawjson.Member{Name: field.Name, Value: Shown(member, field.Shape)})
		}
	}
	return shown.JSON()
}

// canonical writes a value without regard to the order of its members, or to those that are blank.
func canonical(value json.RawMessage) string {
	var parts []string
	switch rawjson.Kind(value) {
	case '{':
		for _, member := range rawjson.Sorted(value) {
			if !rawjson.IsBlank(member.Value) {
				parts = append(parts, strconv.Quote(member.Name), canonical(member.Value))
			}
		}
	case '[':
		for item := range rawjson.Items(value) {
			parts = append(parts, canonical(item))
		}
	default:
		return strconv.Quote(rawjson.Text(value))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// holdsUnseen reports whether a value of the record has something that would be sent back, and that the agent cannot send.
func (m *merger) holdsUnseen(value json.RawMessage, s *shape.Shape, at position, readOnlyCounts bool) bool {
	s = s.Resolve()
	if s.Items != nil {
		at = at.item()
		return slices.ContainsFunc(slices.Collect(rawjson.Items(value)), func(item json.RawMessage) bool { return m.holdsUnseen(item, s.Items, at, readOnlyCounts) })
	}
	union := s
	s = branchFor(union, value)
	at = at.branch(union, s)
	for name, member := range rawjson.Members(value) {
		field := fieldOf(s, string(name))
		holds := false
		switch inner := m.member(at, field); {
		case rawjson.IsBlank(member) || inner.safeToOmit:
		case field.Shape == nil && (s.Fields == nil || valuesOf(s) != nil):
			holds = valuesOf(s) != nil && m.holdsUnseen(member, valuesOf(s), at.entry(), readOnlyCounts)
		case field.Shape == nil:
			holds = !m.Documented || inner.record == nil
		case field.HiddenBy != "":
			holds = readOnlyCounts || !isReadOnly(field)
		default:
			holds = m.holdsUnseen(member, field.Shape, inner, readOnlyCounts)
		}
		if holds {
			return true
		}
	}
	return false
}
