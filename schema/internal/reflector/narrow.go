package reflector

import (
	"encoding/json"
	"slices"

	"github.com/invopop/jsonschema"
)

// narrow adds limits to s, so that a value must keep both theirs and its own.
func narrow(s, limits *jsonschema.Schema) {
	const lower, upper = 1, -1
	tightenBound(&s.Minimum, limits.Minimum, lower)
	tightenBound(&s.ExclusiveMinimum, limits.ExclusiveMinimum, lower)
	tightenBound(&s.Maximum, limits.Maximum, upper)
	tightenBound(&s.ExclusiveMaximum, limits.ExclusiveMaximum, upper)
	tightenCounts(&s.MinLength, &s.MaxLength, limits.MinLength, limits.MaxLength)
	tightenCounts(&s.MinItems, &s.MaxItems, limits.MinItems, limits.MaxItems)
	tightenCounts(&s.MinProperties, &s.MaxProperties, limits.MinProperties, limits.MaxProperties)
	s.UniqueItems = s.UniqueItems || limits.UniqueItems

	// A schema holds only one of each of these, so a second goes into allOf.
	second := &jsonschema.Schema{}
	shared := slices.DeleteFunc(slices.Clone(limits.Enum), func(member any) bool { return s.Enum != nil && !slices.Contains(s.Enum, member) })
	if len(shared) > 0 {
		s.Enum = shared
	} else {
		second.Enum = limits.Enum
	}
	setOnce(&s.Pattern, &second.Pattern, limits.Pattern)
	setOnce(&s.Format, &second.Format, limits.Format)
	setOnce(&s.Not, &second.Not, limits.Not)
	if s.AnyOf == nil {
		s.AnyOf = limits.AnyOf
	} else {
		second.AnyOf = limits.AnyOf
	}
	s.AllOf = append(slices.Clip(s.AllOf), limits.AllOf...)
	if second.Enum != nil || second.Pattern != "" || second.Format != "" || second.Not != nil || second.AnyOf != nil {
		s.AllOf = append(s.AllOf, second)
	}
}

func tightenBound(bound *json.Number, other json.Number, tighterSide int) {
	if other != "" && (*bound == "" || exact(other).Compare(exact(*bound)) == tighterSide) {
		*bound = other
	}
}

func tightenCounts(least, most **uint64, otherLeast, otherMost *uint64) {
	if otherLeast != nil && (*least == nil || *otherLeast > **least) {
		*least = otherLeast
	}
	if otherMost != nil && (*most == nil || *otherMost < **most) {
		*most = otherMost
	}
}

func setOnce[T comparable](first, second *T, value T) {
	var unset T
	if *first == unset || *first == value {
		*first = value
	} else {
		*second = value
	}
}
