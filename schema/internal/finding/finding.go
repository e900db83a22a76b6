// Package finding holds what the stages report, before package explain puts it into words.
package finding

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A Step leads from an object to a member, or from an array to an item.
type Step struct {
	Name string
	// Index is -1 for a member.
	Index int
}

// Member returns the step to an object's member.
func Member(name string) Step { return Step{name, -1} }

// Item returns the step to an array's item.
func Item(index int) Step { return Step{Index: index} }

// A Path leads from the whole input to a value in it.
type Path []Step

// Compare orders paths step by step, with a container before its contents.
func (p Path) Compare(other Path) int { return slices.CompareFunc(p, other, Step.Compare) }

// Compare orders items by index, and members by name.
func (s Step) Compare(other Step) int {
	return cmp.Or(cmp.Compare(s.Index, other.Index), cmp.Compare(digitCount(s.Name), digitCount(other.Name)), strings.Compare(s.Name, other.Name))
}

// digitCount puts names that are numbers in order of value, ahead of other names.
func digitCount(name string) int {
	for i := range len(name) {
		if name[i] < '0' || name[i] > '9' {
			return 1 << 30
		}
	}
	return len(name)
}

// A Finding is one thing wrong with a value.
type Finding struct {
	Path Path
	// Value is the JSON at Path, or its key if OfKey is set. It is nil if it is missing.
	Value []byte
	OfKey bool
	// MayBeAbsent marks an empty string in an optional field, whose sender may have meant to give no value.
	MayBeAbsent bool
	// Rule is the JSON Schema keyword that the value breaks, or one of the constants below.
	Rule string
	// Shape is the schema that has the rule, where the wording needs it.
	Shape *shape.Shape

	// The rest are the particulars of a rule, each set only for the rules that have it.

	Text      string   // a pattern, a format, the field that requires another, or a whole message
	Names     []string // the types that are wanted, or the fields that are missing
	Members   []any    // of an enum or a const
	Bound     *big.Rat
	Got, Want int   // a count and its bound, or the indexes of two equal items
	Err       error // from the Go type's decoder
	// Causes has the first fault of each alternative of a union, with paths that start at
	// the union's value; or the rule that a rounded number breaks.
	Causes []Finding
}

// Rules that are not JSON Schema's.
const (
	Worded     = "worded"     // Text is the message
	Unknown    = "unknown"    // a closed object has no such field
	Missing    = "missing"    // a required field is absent; Text names the field that requires it, if one does
	Never      = "never"      // the schema is false
	Unreadable = "unreadable" // the Go type cannot hold the value
	Refused    = "refused"    // the application's own code, as in a conversion, refused the value with Err
	Rounded    = "rounded"    // a float would round the number to one that breaks a rule
	SameKey    = "sameKey"    // the key is another spelling of an earlier one
)

// Under returns f as seen from the container that step leads out of.
func (f Finding) Under(step Step) Finding {
	f.Path = append(append(make(Path, 0, len(f.Path)+1), step), f.Path...)
	return f
}

// IsParticular reports whether f says more than that the value itself is of the wrong type.
func (f Finding) IsParticular() bool { return f.Rule != "type" || len(f.Path) > 0 }

// SameAs reports whether two findings would be worded alike.
func (f Finding) SameAs(other Finding) bool {
	return f.Rule == other.Rule && f.OfKey == other.OfKey && f.Text == other.Text && f.Want == other.Want &&
		f.Bound == other.Bound && f.Shape == other.Shape && len(f.Members) == len(other.Members) &&
		slices.Equal(f.Path, other.Path) && slices.Equal(f.Names, other.Names)
}
