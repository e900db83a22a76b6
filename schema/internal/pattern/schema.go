package pattern

import "github.com/gowebmcp/sdk/schema/shape"

// Publish returns a frozen copy of s with every pattern in ECMA-262.
func Publish(s *shape.Shape) (*shape.Shape, error) {
	s = s.Freeze()
	isRespelt := false
	for each := range s.All() {
		if source := each.Text("pattern"); source != "" {
			portable, err := Portable(source)
			if err != nil {
				return nil, err
			}
			each.Set("pattern", portable)
		}
		for i, p := range each.Patterns {
			portable, err := Portable(p.Name)
			if err != nil {
				return nil, err
			}
			each.Patterns[i].Name, isRespelt = portable, isRespelt || portable != p.Name
		}
	}
	if isRespelt { // a pattern is a step of a pointer
		s = s.Freeze()
	}
	return s, nil
}
