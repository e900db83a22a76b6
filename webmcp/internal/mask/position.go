package mask

import (
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A Position has the shapes that describe one value of a document. It tells a secret from an
// ordinary field that has the same name elsewhere. It is empty where nothing is known.
type Position []*shape.Shape

// At returns the place that some shapes describe. Any of them may be nil.
func At(shapes ...*shape.Shape) Position {
	var place Position
	for _, s := range shapes {
		place = append(place, s.Alternatives(nil)...)
	}
	return place
}

// Member returns the place of a member of the object at p, even one that a rule hides.
func (p Position) Member(name string) Position {
	var found []*shape.Shape
	for _, s := range p {
		if isOpaque(s) {
			return nil
		}
		isKnown := false
		for _, field := range slices.Concat(s.Fields, s.Hidden) {
			if field.Name == name {
				found, isKnown = append(found, field.Shape), true
			}
		}
		if !isKnown && s.AdditionalProperties != nil && s.AdditionalProperties.Fields != nil {
			found = append(found, s.AdditionalProperties)
		}
	}
	return At(found...)
}

// Item returns the place of the items of the list at p.
func (p Position) Item() Position {
	var found []*shape.Shape
	for _, s := range p {
		found = append(append(found, s.Items), s.Tuple...)
	}
	return At(found...)
}

// IsOrdinary reports that the value is known not to be a secret, whatever its name.
func (p Position) IsOrdinary() bool {
	return len(p) > 0 && !slices.ContainsFunc(p, func(s *shape.Shape) bool {
		return slices.ContainsFunc(s.Held(), func(held *shape.Shape) bool { return held.Secret || held.ConvertedFrom != nil })
	})
}

// isOpaque reports that a Go type may have secrets inside it which its shape does not mark.
func isOpaque(s *shape.Shape) bool { return s.ConvertedFrom != nil || s.GoType != nil }
