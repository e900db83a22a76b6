package mask

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/shape"
)

// JSON returns data, whose shape may be nil, with its secret fields masked, and any echo of a secret
// in its other keys and values. Like the methods below, it returns nil if data is not JSON.
func (m *Masker) JSON(data []byte, s *shape.Shape) json.RawMessage {
	if !m.hasSecrets.Load() {
		return data
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	isMasked := func(name string, _, member Position) bool { return m.isSecret(name, member) }
	return (&rewriter{masker: m, placeholder: Placeholder, search: m.secretIndex().inText, isMasked: isMasked}).rewrite(data, s)
}

// PersonJSON is [Masker.JSON] for the person's values. One of under six characters is recognised
// only as a whole string, number or key.
func (m *Masker) PersonJSON(data []byte, s *shape.Shape) json.RawMessage {
	if !m.hasPersons.Load() {
		return data
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return (&rewriter{masker: m, placeholder: PersonPlaceholder, search: m.personIndex().inData, isMasked: isPersons}).rewrite(data, s)
}

func isPersons(name string, object, _ Position) bool {
	return slices.ContainsFunc(object, func(s *shape.Shape) bool {
		return slices.ContainsFunc(s.Fields, func(f shape.Field) bool { return f.Name == name && f.Tag.Get("from") == "person" })
	})
}

// AllValues returns data with every value masked, for JSON in which a secret could be anywhere.
func (m *Masker) AllValues(data []byte) json.RawMessage {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A name that no field has may be a secret field's, misspelt.
	isMasked := func(name string, _, member Position) bool { return m.isSecret(name, member) || !m.isDeclared(name) }
	return (&rewriter{masker: m, placeholder: Placeholder, search: m.secretIndex().inText, isMasked: isMasked, everyValue: true}).rewrite(data, nil)
}

type rewriter struct {
	masker      *Masker
	placeholder string
	search      func(string) string
	isMasked    func(name string, object, member Position) bool
	everyValue  bool

	dec *jsontext.Decoder
	out []byte
}

func (r *rewriter) rewrite(data []byte, s *shape.Shape) json.RawMessage {
	r.dec = lenientDecoder(data)
	if r.copyValue(At(s), false) != nil {
		return nil
	}
	return r.out
}

// copyValue masks an object whole, since its keys may be as secret as its values.
func (r *rewriter) copyValue(place Position, masked bool) error {
	switch kind := r.dec.PeekKind(); {
	case kind == '[':
		item := place.Item()
		return r.copyMembers('[', ']', func(string) error { return r.copyValue(item, masked) })
	case kind == '{' && !masked:
		return r.copyObject(place)
	case kind != 'n' && (masked || r.everyValue):
		r.writeString(r.placeholder)
		return r.dec.SkipValue()
	}
	token, err := r.dec.ReadToken()
	if err != nil {
		return err
	}
	switch text := token.String(); {
	case token.Kind() == '"':
		r.writeString(r.search(text))
	case token.Kind() == '0' && r.search(text) != text:
		r.writeString(r.placeholder)
	default:
		r.out = append(r.out, text...)
	}
	return nil
}

func (r *rewriter) copyObject(place Position) error {
	maskedKeys := 0
	return r.copyMembers('{', '}', func(name string) error {
		shown := name
		if !r.masker.isDeclared(name) {
			shown = r.search(name)
		}
		if shown != name { // Numbers keep two masked keys apart, or a reader would drop one.
			if maskedKeys++; maskedKeys > 1 {
				shown += " " + strconv.Itoa(maskedKeys)
			}
		}
		r.writeString(shown)
		r.out = append(r.out, ':')
		member := place.Member(name)
		return r.copyValue(member, r.isMasked(name, place, member))
	})
}

func (r *rewriter) copyMembers(opening, closing byte, copyOne func(name string) error) error {
	r.out = append(r.out, opening)
	start := len(r.out)
	err := eachMember(r.dec, func(name string) error {
		if len(r.out) > start {
			r.out = append(r.out, ',')
		}
		return copyOne(name)
	})
	r.out = append(r.out, closing)
	return err
}

func (r *rewriter) writeString(text string) {
	r.out, _ = jsontext.AppendQuote(r.out, text) // invalid UTF-8 is replaced
}

func lenientDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// eachMember calls read with the decoder at each value of the object or array that comes
// next. The items of an array have no name.
func eachMember(dec *jsontext.Decoder, read func(name string) error) error {
	isObject := dec.PeekKind() == '{'
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for dec.PeekKind() != '}' && dec.PeekKind() != ']' {
		name := ""
		if isObject {
			token, err := dec.ReadToken()
			if err != nil {
				return err
			}
			name = token.String()
		}
		if err := read(name); err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	return err
}
