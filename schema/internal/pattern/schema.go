package pattern

import (
	"encoding/json"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// Publish returns s with every pattern in ECMA-262. It returns s itself, whose JSON is then
// the very same, unless a pattern has to be spelt anew.
func Publish(s *shape.Shape) (*shape.Shape, error) {
	respelt := map[string]string{}
	for each := range s.All() {
		sources := []string{Of(each)}
		for _, p := range each.Patterns {
			sources = append(sources, p.Name)
		}
		for _, source := range slices.DeleteFunc(sources, func(source string) bool { return source == "" }) {
			portable, err := Portable(source)
			if err != nil {
				return nil, err
			}
			if portable != source {
				respelt[source] = portable
			}
		}
	}
	if len(respelt) == 0 {
		return s, nil
	}
	return shape.Parse(s.Rewrite(func(each *shape.Shape, keyword string, value json.RawMessage) json.RawMessage {
		switch {
		case keyword == "pattern" && respelt[Of(each)] != "":
			value, _ = json.Marshal(respelt[Of(each)]) // strings always encode
		case keyword == "patternProperties" && each.Patterns != nil:
			value = renameMembers(value, respelt)
		}
		return value
	}))
}

// Of returns the pattern keyword of s, or "".
func Of(s *shape.Shape) (source string) {
	if value := s.Keyword("pattern"); value != nil {
		_ = json.Unmarshal(value, &source) // the validator refuses one that is not a string
	}
	return source
}

func renameMembers(object json.RawMessage, names map[string]string) json.RawMessage {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(object, &members) // it has been parsed before
	for old, name := range names {
		if member, ok := members[old]; ok {
			delete(members, old)
			members[name] = member
		}
	}
	renamed, _ := json.Marshal(members)
	return renamed
}
