package store

import (
	"fmt"
	"maps"
	"strings"
)

// Seen has the values that a writer saw before making an edit, by the fields' JSON names.
type Seen map[string]string

// AsText gives a value as a browser would post it back from a page. An ID of 0 means none.
func AsText(value any) string {
	if value == int64(0) {
		return ""
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD").Replace(fmt.Sprint(value))
}

// A Conflict has the present values of the fields that an edit would have replaced unseen.
type Conflict map[string]string

func (Conflict) Error() string { return "someone else has changed the same field" }

// merge is the one rule for conflicts, on every record. It gives a field the edit's value, if
// there is one. A field that the writer left as they saw it stays as it is, so two people can
// change different fields. If both have changed the same one, it returns a [Conflict].
func merge[T any](seen Seen, name string, field, value *T) Conflict {
	if value == nil {
		return nil
	}
	_, saw := seen[name]
	was, now, wanted := AsText(seen[name]), AsText(*field), AsText(*value)
	isOneLine := name == "title" || name == "blockedBy" // its control drops any line break
	switch {
	case saw && (wanted == was || isOneLine && wanted == strings.ReplaceAll(was, "\n", "")):
	case saw && now != was && now != wanted:
		return Conflict{name: now}
	default:
		*field = *value
	}
	return nil
}

// conflictOf joins the results of merge, and returns nil if every field was merged.
func conflictOf(fields ...Conflict) error {
	all := Conflict{}
	for _, each := range fields {
		maps.Copy(all, each)
	}
	if len(all) == 0 {
		return nil
	}
	return all
}
