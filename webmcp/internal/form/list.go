package form

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// list reads the items of a list. An empty control keeps its place, since a form may have one list for each column of a table.
func (r *reader) list(s *shape.Shape, posted []entry) []any {
	item := cmp.Or(s.Items, &shape.Shape{})
	_, nullable := item.NonNull()
	if files.Is(item.Resolve()) || !takesBlank(item) && !nullable && !slices.ContainsFunc(posted, entry.isFilled) {
		posted = slices.DeleteFunc(slices.Clone(posted), func(e entry) bool { return !e.isFilled() })
	}
	rows := r.rows(posted)
	// A table of rows often ends with a spare one.
	for len(rows) > 0 && len(item.Resolve().Required) > 0 && !slices.ContainsFunc(rows[len(rows)-1], entry.isFilled) {
		rows = rows[:len(rows)-1]
	}
	items := make([]any, len(rows))
	r.depth++
	defer func() { r.depth-- }()
	for i, row := range rows {
		switch {
		case r.depth > maxNesting:
			r.refuse(row[0], "is nested more deeply than the limit of %d levels", maxNesting)
		case i < len(s.Tuple):
			items[i] = r.value(s.Tuple[i], row)
		case !nullable || slices.ContainsFunc(row, entry.isFilled):
			items[i] = r.value(item, row)
		}
	}
	return items
}

// rows sorts the entries of a list into its items. They are numbered, as in lines[0].qty, or else a
// name repeats once for each item, as tags, tags[], lines[].qty and lines.qty do.
func (r *reader) rows(posted []entry) [][]entry {
	numbered, columns := map[int][]entry{}, map[string][]entry{}
	for _, e := range posted {
		step, rest, ok := "", "", true
		if e.isNested() {
			step, rest, ok = cutStep(e.rest)
		}
		switch number, err := strconv.ParseUint(step, 10, 31); {
		case !ok:
			r.refuse(e, "does not name an item; write it as in lines[0].qty")
		case err == nil:
			e.rest = rest
			numbered[int(number)] = append(numbered[int(number)], e)
		case e.unticked: // it does not say which item it is
		default:
			if step == "" {
				e.rest = rest
			}
			columns[e.rest] = append(columns[e.rest], e)
		}
	}
	if len(numbered) == 0 {
		return r.transpose(columns)
	}
	for _, column := range columns {
		if i := slices.IndexFunc(column, entry.isFilled); i >= 0 {
			r.refuse(column[i], "has no number, while other items of its list have; number them all, as in lines[0].qty")
		}
	}
	rows := make([][]entry, len(numbered))
	for i, number := range slices.Sorted(maps.Keys(numbered)) {
		if rows[i] = numbered[number]; number != i {
			r.refuse(rows[i][0], "would move up, since its list has no item %d; number the items from 0, with no gaps", i)
		}
	}
	return rows
}

// transpose makes rows of columns, which must be of one length.
func (r *reader) transpose(columns map[string][]entry) (rows [][]entry) {
	for i, name := range slices.Sorted(maps.Keys(columns)) {
		column := columns[name]
		if i == 0 {
			rows = make([][]entry, len(column))
		}
		if len(column) != len(rows) || strings.Contains(name, "[]") {
			r.refuse(column[0], "does not come once for each item of its list; number the items, as in lines[0].qty")
			return nil
		}
		for j, e := range column {
			rows[j] = append(rows[j], e)
		}
	}
	return rows
}
