package store

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Seen has the values that a writer saw before making an edit, by the fields' JSON names.
type Seen map[string]string

// Previous has the values that an update has replaced. To undo it, send them back.
type Previous map[string]any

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

// A merger applies one edit to one record.
type merger struct {
	seen Seen
	// byOthers has the fields that a colleague has changed in the last day.
	byOthers []struct{ Field string }
	conflict Conflict
	previous Previous
}

// mergeInto calls apply, which merges each field. It returns a [Conflict] if one could not be merged.
func (b Board) mergeInto(ctx context.Context, tx *sql.Tx, record string, seen Seen, apply func(*merger)) (_ Previous, err error) {
	m := &merger{seen: seen, conflict: Conflict{}, previous: Previous{}}
	m.byOthers, err = all[struct{ Field string }](ctx, tx,
		`SELECT field FROM changes WHERE record = ? AND user_id != ? AND at > datetime('now', '-1 day')`, record, b.User.ID)
	apply(m)
	if len(m.conflict) > 0 {
		return nil, m.conflict
	}
	for field := range m.previous {
		if err == nil {
			err = exec(ctx, tx, `REPLACE INTO changes (record, field, user_id) VALUES (?, ?, ?)`, record, field, b.User.ID)
		}
	}
	return m.previous, err
}

// merge gives a field the edit's value, if there is one. A field that the writer left as they
// saw it stays as it is, so two people can change different fields.
func merge[T any](m *merger, name string, field, value *T) {
	if value == nil {
		return
	}
	_, saw := m.seen[name]
	was, wanted := AsText(m.seen[name]), AsText(*value)
	isOneLine := name == "title" || name == "blockedBy" // its control drops any line break
	if isUntouched := wanted == was || isOneLine && wanted == strings.ReplaceAll(was, "\n", ""); !saw || !isUntouched {
		replace(m, name, field, *value)
	}
}

// replace is the one rule for conflicts: nobody replaces a value that they have not seen. A writer who does
// not say what they saw is taken to have seen everything but their colleagues' latest changes.
func replace[T any](m *merger, name string, field *T, value T) {
	was, saw := m.seen[name]
	switch now := AsText(*field); {
	case now == AsText(value):
	case saw && AsText(was) != now, !saw && slices.Contains(m.byOthers, struct{ Field string }{name}):
		m.conflict[name] = now
	case reflect.ValueOf(*field).IsZero():
		m.previous[name], *field = nil, value
	default:
		m.previous[name], *field = *field, value
	}
}
