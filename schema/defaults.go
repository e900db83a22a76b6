package schema

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gowebmcp/sdk/schema/internal/check"
	"github.com/gowebmcp/sdk/schema/internal/defaults"
	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/merged"
	"github.com/gowebmcp/sdk/schema/internal/repair"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// defaultsGrowth limits what defaults add to one input, as a multiple of the limit on its size.
// Without it, a long list of {} would grow by the size of every default for each three bytes sent.
const defaultsGrowth = 8

// compileDefaults checks the default of each field against the field's rules, and makes the filler.
func (s *stages) compileDefaults(places []*merged.Position) error {
	values := s.readDefaults(places)
	s.filler = defaults.New(places, values, s.quick, s.maxDefaultBytes())
	for _, place := range places {
		value := values[place.ID]
		if value == nil {
			continue
		}
		findings := s.validateDefault(place, value)
		switch declared := place.Declared[0]; {
		case len(findings) == 0:
		case string(value) == "null" || len(place.Declared) > 1:
			// Null is a common way to say that there is no default. And a default may suit the
			// schema that gives it, where another that is joined to it narrows the field.
			delete(values, place.ID)
			s.filler = defaults.New(places, values, s.quick, s.maxDefaultBytes())
		default:
			return fmt.Errorf("%s: the default breaks the field's own rules (%w); correct the default or the rules",
				s.nameOf(declared), s.explain(findings, value))
		}
	}
	return nil
}

func (s *stages) maxDefaultBytes() int {
	return defaultsGrowth * min(max(s.options.MaxBytes, defaultMaxBytes), 1<<27)
}

// readDefaults returns the fields' defaults by the IDs of their places, written as Go can
// read them: 5 in place of 5.0 for an integer.
func (s *stages) readDefaults(places []*merged.Position) map[int][]byte {
	values := map[int][]byte{}
	strict := sync.OnceValue(func() *repair.Repairer { return s.newRepairer(places, Options{Strict: true}) })
	for _, object := range places {
		for _, field := range object.Fields {
			value := defaults.Of(field.Position)
			if value == nil {
				continue
			}
			if s.quick.Start(scan.Trusted(value)).Verdict(field.Position.Declared[0], 0) != check.Yes {
				value, _ = strict().Repair(field.Position, value)
			}
			values[field.Position.ID] = value
		}
	}
	return values
}

// validateDefault validates a default as it will be used, with the defaults of its own fields.
func (s *stages) validateDefault(place *merged.Position, value []byte) []finding.Finding {
	value, _ = s.fill(scan.IndexTrusted(value), place)
	var findings []finding.Finding
	for _, declared := range place.Declared {
		findings = slices.Concat(findings, s.validator.Findings(declared, value, s.quick))
	}
	return findings
}

// fill returns the text with its defaults, or false if they pass the limit.
func (s *stages) fill(text scan.Text, place *merged.Position) (data []byte, withinLimit bool) {
	if s.filler == nil {
		return text.Data, true
	}
	filled, withinLimit := s.filler.Fill(text, place)
	if filled == nil || !withinLimit {
		return text.Data, withinLimit
	}
	return filled, true
}

// nameOf names a field for its programmer.
func (s *stages) nameOf(value *shape.Shape) string {
	for object := range s.root.All() {
		if i := slices.IndexFunc(object.Fields, func(f shape.Field) bool { return f.Shape == value && f.GoName != "" }); i >= 0 {
			return object.Fields[i].GoName
		}
	}
	return "#" + value.Pointer()
}

func hasDefaults(root *shape.Shape) bool {
	for s := range root.All() {
		if s.Default != nil {
			return true
		}
	}
	return false
}
