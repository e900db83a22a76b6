package mask

import (
	"bytes"
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON returns data with its secret fields masked, and any echo of a secret in its other
// keys and values. It returns nil if data is not JSON.
func (m *Masker) JSON(data []byte) json.RawMessage {
	if !m.Active() {
		return data
	}
	return m.rewrite(data, false)
}

// AllValues returns data with every value masked, for JSON in which a secret could be
// anywhere. It returns nil if data is not JSON.
func (m *Masker) AllValues(data []byte) json.RawMessage { return m.rewrite(data, true) }

func (m *Masker) rewrite(data []byte, everyValue bool) json.RawMessage {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := rewriter{masker: m, dec: lenientDecoder(data), everyValue: everyValue}
	if r.copyValue(false) != nil {
		return nil
	}
	return r.out
}

type rewriter struct {
	masker     *Masker
	dec        *jsontext.Decoder
	everyValue bool
	out        []byte
}

// copyValue masks a secret object whole, since its keys may be as secret as its values.
func (r *rewriter) copyValue(secret bool) error {
	switch kind := r.dec.PeekKind(); {
	case kind == '[':
		return r.copyMembers('[', ']', func(string) error { return r.copyValue(secret) })
	case kind == '{' && !secret:
		return r.copyMembers('{', '}', r.copyMember)
	case kind != 'n' && (secret || r.everyValue):
		r.writeString(Placeholder)
		return r.dec.SkipValue()
	}
	token, err := r.dec.ReadToken()
	if err != nil {
		return err
	}
	switch text := token.String(); {
	case token.Kind() == '"':
		r.writeString(r.masker.cover(text))
	case token.Kind() == '0' && r.masker.cover(text) != text:
		r.writeString(Placeholder)
	default:
		r.out = append(r.out, text...)
	}
	return nil
}

func (r *rewriter) copyMember(name string) error {
	declared := r.masker.isDeclared(name)
	if declared {
		r.writeString(name)
	} else {
		r.writeString(r.masker.cover(name))
	}
	r.out = append(r.out, ':')
	// Where every value is masked, a name that no field has may be a secret field's, misspelt.
	return r.copyValue(r.masker.isSecret(name) || r.everyValue && !declared)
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
