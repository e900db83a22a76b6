package update

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// An oldObject is an object of the record. Its JSON is nil if the agent has made a new one.
type oldObject struct {
	json  json.RawMessage
	shape *shape.Shape
}

// checkSources refuses a merged object that lacks a field whose value the record may have.
func (m *merger) checkSources(merged rawjson.Object, old oldObject, outer position) {
	s := old.shape
	if len(s.Fields)+len(s.Hidden) == 0 || !outer.resets {
		return
	}
	isSent := map[string]bool{}
	for _, member := range merged {
		isSent[fieldOf(s, member.Name).Name] = true
	}
	for _, field := range allFields(s) {
		if isSent[field.Name] || field.HiddenBy == "" && outer.replaced {
			continue
		}
		switch at := m.member(outer, field); {
		case !m.needsSource(at, field):
		case old.json != nil:
			if why := old.whyLacking(field, at); why != "" {
				m.unsourced(at, why)
			}
		case !at.hidden && isRequired(s, field):
			m.refuse(at.path, "is required, since the record has no such object yet")
		}
	}
}

// checkMergeable refuses a change to a part of a field, if the record does not give the rest of it.
func (m *merger) checkMergeable(old oldObject, field shape.Field, value, change json.RawMessage, outer position) {
	at := m.member(outer, field)
	if old.json == nil || !at.resets || m.unread[field.Shape] || !m.inBody(at.path) || isComplete(change, field.Shape) {
		return
	}
	why, s := "", field.Shape.Resolve()
	isMistyped := func(item json.RawMessage) bool { return s.Items != nil && !hasKind(item, s.Items.Resolve(), at) }
	if value == nil {
		why = old.whyLacking(field, at)
	} else if !hasKind(value, s, at) || slices.ContainsFunc(slices.Collect(rawjson.Items(value)), isMistyped) {
		why = "gives it in another type"
	}
	if why != "" {
		at.hidden = true // the agent has no way to say that it means all of the field
		m.unsourced(at, why)
	}
}

// isComplete reports whether a change is all of a value, so that nothing of the old one is to be kept.
func isComplete(change json.RawMessage, s *shape.Shape) bool {
	switch rawjson.Kind(change) {
	case '[':
		for each := range s.All() {
			if len(each.Hidden) > 0 || each.Flag("readOnly") {
				return false
			}
		}
	case '{':
		object, members := branchFor(s.Resolve(), change), rawjson.Index(change)
		isPartial := func(field shape.Field) bool {
			return members[field.Name] == nil || !isComplete(members[field.Name], field.Shape)
		}
		return object.Role == shape.File || object.Fields != nil && !isMap(object) && len(object.Hidden) == 0 && !slices.ContainsFunc(object.Fields, isPartial)
	}
	return true
}

// whyLacking returns "" if a field that the object lacks can be taken to be empty.
func (o oldObject) whyLacking(field shape.Field, at position) string {
	switch {
	case isRequired(o.shape, field):
		return "does not give it"
	case at.record != nil: // a document says that it is given
		return ""
	}
	if other := o.elsewhere(field.Name, at.result == nil); other != "" {
		return fmt.Sprintf("does not give it, but has %.60q, which may hold its value", other)
	}
	return ""
}

// undeclaredIn returns the members of an object that have a value, and that its shape has no field for.
func undeclaredIn(object json.RawMessage, s *shape.Shape) (members rawjson.Object) {
	for name, value := range rawjson.Members(object) {
		if fieldOf(s, string(name)).Shape == nil && !rawjson.IsBlank(value) {
			members = append(members, rawjson.Member{Name: string(name), Value: value})
		}
	}
	return members
}

// elsewhere returns the member of an object that may hold the value of a field which it lacks, or "". That is one with
// a similar name, or one that has the field inside it. If the route's own reply lacks the field too, it is any object or list.
func (o oldObject) elsewhere(field string, resultLacksIt bool) string {
	isSimilar := func(member rawjson.Member) bool { return areSimilar(field, member.Name) }
	for _, member := range undeclaredIn(o.json, o.shape) {
		isContainer := rawjson.Kind(member.Value) == '{' || rawjson.Kind(member.Value) == '['
		if isSimilar(member) || isContainer && (resultLacksIt || slices.ContainsFunc(undeclaredIn(member.Value, &shape.Shape{}), isSimilar)) {
			return member.Name
		}
	}
	for name, value := range rawjson.Members(o.json) {
		declared := fieldOf(o.shape, string(name)).Shape
		if declared != nil && listsFields(declared) && slices.ContainsFunc(undeclaredIn(value, branchFor(declared.Resolve(), value)), isSimilar) {
			return string(name)
		}
	}
	return ""
}

// areSimilar reports whether two names may be for one thing, as tagIds and tags are, or due_date and due.
func areSimilar(a, b string) bool {
	a, b = stem(a), stem(b)
	const shortest = 3
	return a == b || min(len(a), len(b)) >= shortest && (strings.Contains(a, b) || strings.Contains(b, a))
}

var (
	wordBreaks = strings.NewReplacer("_", "", "-", "")
	ending     = regexp.MustCompile(`\B(ies|y|s)?(ids?)?$`)
)

// stem returns a name without its style, a plural's ending, or an ID's.
func stem(name string) string {
	return ending.ReplaceAllString(wordBreaks.Replace(strings.ToLower(name)), "")
}
