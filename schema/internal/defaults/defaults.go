// Package defaults writes the defaults of absent fields into JSON text.
package defaults

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/check"
	"github.com/gowebmcp/sdk/schema/internal/merged"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Filler fills in the defaults of one schema. It is safe for concurrent use.
type Filler struct {
	// plans are by the place's ID, and nil where no default lies at or below the place.
	plans []*plan
	quick *check.Check
	// maxAdded limits the bytes that defaults add to one input.
	maxAdded int
}

type plan struct {
	defaults []fallback
	// conditional marks an object whose rules depend on which fields it has. A default
	// could break those, as when exactly one of two fields is required.
	conditional bool
}

// A fallback is a field's default.
type fallback struct {
	field int
	key   []byte // as "name":
	value *scan.Text
}

// Of returns the default that a place declares, or nil.
func Of(place *merged.Position) []byte {
	for _, s := range place.Shapes {
		if s.Default != nil {
			return s.Default
		}
	}
	return nil
}

// New returns a filler, or nil if there are no defaults. The values are by the ID of their
// field's place.
func New(places []*merged.Position, values map[int][]byte, quick *check.Check, maxAdded int) *Filler {
	if len(values) == 0 {
		return nil
	}
	f := &Filler{plans: make([]*plan, len(places)), quick: quick, maxAdded: maxAdded}
	for _, place := range places {
		for i, field := range place.Fields {
			if value := values[field.Position.ID]; value != nil {
				f.addDefault(place, i, value)
			}
		}
	}
	f.planContainers(places)
	return f
}

func (f *Filler) addDefault(object *merged.Position, field int, value []byte) {
	if f.plans[object.ID] == nil {
		f.plans[object.ID] = &plan{conditional: object.Has(isConditional)}
	}
	p := f.plans[object.ID]
	key, _ := jsontext.AppendQuote(nil, object.Fields[field].Name) // fails only on text that is not UTF-8
	p.defaults = append(p.defaults, fallback{field, append(key, ':'), scan.Trusted(value)})
}

func isConditional(s *shape.Shape) bool {
	_, nullable := s.NonNull()
	return !nullable && len(s.AnyOf)+len(s.OneOf) > 0 ||
		slices.ContainsFunc([]string{"not", "if", "maxProperties", "dependentRequired"}, func(name string) bool { return s.Keyword(name) != nil })
}

// planContainers gives an empty plan to each place that has a planned one below it.
func (f *Filler) planContainers(places []*merged.Position) {
	planned := func(place *merged.Position) bool { return place != nil && f.plans[place.ID] != nil }
	for changed := true; changed; {
		changed = false
		for _, place := range slices.Backward(places) {
			if !planned(place) && slices.ContainsFunc(place.Children(), planned) {
				f.plans[place.ID], changed = &plan{}, true
			}
		}
	}
}
