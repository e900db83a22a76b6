package repair

import (
	"encoding/json"
	"strings"
	"sync"

	"github.com/gowebmcp/sdk/schema/internal/merged"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/internal/suggest"
	"github.com/gowebmcp/sdk/schema/shape"
)

// wants is what repairs need to know of a place.
type wants struct {
	// nothing marks a place where no value may be, as for the other keys of a closed object.
	nothing bool
	// freeText marks a string that is neither an enum, nor of a format, nor read by a Go type.
	freeText bool
	format   string
	// spellings has an enum's strings, by their letters in one case.
	spellings    map[string][]string
	foldedFields map[string]bool
	// These report whether null, "" and "null" are valid. Few places are ever asked.
	null, blank, nullText func() bool
}

func wantsOf(place *merged.Position, options Options) *wants {
	valid := func(value string) func() bool {
		return sync.OnceValue(func() bool { return options.Accepts(place, value) })
	}
	w := &wants{
		nothing: place.Has(func(s *shape.Shape) bool { return s.Never }),
		null:    valid(`null`), blank: valid(`""`), nullText: valid(`"null"`),
		foldedFields: map[string]bool{},
	}
	for _, s := range place.Shapes {
		for _, field := range s.Hidden {
			w.foldedFields[suggest.Fold(field.Name)] = true
		}
		if format := s.Keyword("format"); format != nil && w.format == "" {
			w.format = string(scan.Unquote(format))
		}
		if enum := s.Keyword("enum"); enum != nil && w.spellings == nil {
			w.spellings = spellingsOf(enum)
		}
	}
	for _, field := range place.Fields {
		w.foldedFields[suggest.Fold(field.Name)] = true
	}
	w.freeText = place.Kind == "string" && w.spellings == nil && place.Holder == nil && (w.format == "" || w.format == "password")
	return w
}

func spellingsOf(enum json.RawMessage) map[string][]string {
	spellings, text := map[string][]string{}, scan.Trusted(enum)
	for _, at := range text.Items(0) {
		if text.Byte(at) == '"' {
			member, _ := text.String(at)
			key := oneCase(string(member))
			spellings[key] = append(spellings[key], string(member))
		}
	}
	return spellings
}

func oneCase(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// resemblesField reports whether an unknown key is a field's name in another style, as
// due_date is dueDate's, or that of an omitted field. Dropping it would lose a value that the caller believes was used.
func (w *wants) resemblesField(key []byte) bool {
	return len(key) <= 128 && w.foldedFields[suggest.Fold(string(key))]
}
