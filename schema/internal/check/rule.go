// Package check compiles a shape into a check that reads JSON text where it lies, and
// builds nothing. It accepts ordinary input at a small part of the validator's cost.
//
// Only its yes counts. Whatever it does not accept, including any keyword that it does
// not know, goes to package validation, which alone refuses. So the two can differ in one
// direction only, and a differential test guards that.
package check

import (
	"math"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/decimal"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Check is a compiled schema. It is safe for concurrent use.
type Check struct {
	rules map[*shape.Shape]*rule
	root  *rule
	// revisits reports that some value is read against several schemas, as in a union. Nested
	// unions then take exponential time, unless verdicts are remembered.
	revisits bool
}

// A rule is one compiled shape. A nil rule accepts anything.
type rule struct {
	// unknown marks a shape with a keyword that only the validator can evaluate.
	unknown bool
	types   typeSet
	choices []choices // from enum and const
	holder  *codec.Holder

	length  span
	pattern *pattern.Pattern
	format  func(string) bool

	bounds     []bound
	multipleOf *decimal.Number

	itemCount   span
	tuple       []*rule
	items       *rule
	uniqueItems bool
	goItems     *shape.Shape // see unique.GoItems

	memberCount span
	fields      []field
	fieldIndex  map[string]int
	required    int // how many of the fields are
	dependents  map[string][]string
	patterns    []patternRule
	others      *rule
	keys        *rule

	// combined is nil unless other rules apply to the same value.
	combined *combination
}

// A span is the least and the most that a count may be.
type span struct{ least, most int }

var anyCount = span{0, math.MaxInt}

func (s span) has(count int) bool { return s.least <= count && count <= s.most }

// A bound holds when a number lies on its side of the limit: -1 for below, 1 for above.
type bound struct {
	limit     decimal.Number
	side      int
	inclusive bool
}

type field struct {
	name     string
	rule     *rule
	declared bool // false for a name that only the required list has
	required bool
}

type patternRule struct {
	pattern *pattern.Pattern
	rule    *rule
}

type combination struct {
	all, any, one           []*rule
	not, when, then, orElse *rule
}
