package shape

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Parse reads a JSON Schema, of draft 2020-12 unless it names another. It fails only on
// text that is not JSON: a keyword whose value makes no sense is kept, and means nothing.
// The shape shares memory with document.
func Parse(document []byte) (*Shape, error) {
	p := parser{}
	root, err := p.parse(document, "")
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	p.interpretDocument(root)
	return root, nil
}

// A parser splits schemas into keywords, and then works out what they mean.
type parser struct {
	references
	decoder *jsontext.Decoder
	text    []byte // what decoder reads
	// choices are the shapes that may have a tag, which is known once every $ref is resolved.
	choices []*Shape
}

func (p *parser) parse(text []byte, pointer string) (*Shape, error) {
	p.text, p.decoder = text, jsontext.NewDecoder(bytes.NewBuffer(text))
	s, err := p.readSchema(pointer)
	if err != nil {
		return nil, err
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is text after its end")
	}
	return s, nil
}

// A layout says how a keyword's value holds schemas.
type layout int

const (
	noSchema layout = iota
	oneSchema
	schemaList
	namedSchemas
)

// layoutOf looks only at the first byte of the keyword's value.
func layoutOf(name string, value []byte) layout {
	switch name {
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies":
		if value[0] == '{' {
			return namedSchemas
		}
	case "allOf", "anyOf", "oneOf", "prefixItems":
		if value[0] == '[' {
			return schemaList
		}
	case "items":
		if value[0] == '[' { // a tuple, before draft 2020-12
			return schemaList
		}
		return oneSchema
	case "additionalProperties", "propertyNames", "additionalItems", "contains", "not", "if", "then", "else",
		"unevaluatedProperties", "unevaluatedItems", "contentSchema":
		return oneSchema
	}
	return noSchema
}

func (p *parser) readSchema(pointer string) (*Shape, error) {
	s, start := &Shape{pointer: pointer}, p.decoder.InputOffset()
	var err error
	if p.decoder.PeekKind() == '{' {
		err = p.readEach(func(name string) error {
			k, err := p.readKeyword(name, pointer)
			s.keywords = append(s.keywords, k)
			return err
		})
	} else {
		err = p.decoder.SkipValue()
	}
	s.source = p.readSince(start)
	return s, err
}

func (p *parser) readKeyword(name, pointer string) (keyword, error) {
	k, start := keyword{name: name}, p.decoder.InputOffset()
	readChild := func(childName, childPointer string) error {
		child, err := p.readSchema(childPointer)
		k.children = append(k.children, Field{Name: childName, Shape: child})
		return err
	}
	var err error
	switch layoutOf(name, []byte{byte(p.decoder.PeekKind())}) {
	case noSchema:
		err = p.decoder.SkipValue()
	case oneSchema:
		err = readChild("", pointer+"/"+name)
	case schemaList:
		err = p.readEach(func(string) error { return readChild("", pointer+"/"+name+"/"+strconv.Itoa(len(k.children))) })
	case namedSchemas:
		k.children = []Field{}
		err = p.readEach(func(childName string) error {
			return readChild(childName, pointer+"/"+name+"/"+pointerEscapes.Replace(childName))
		})
	}
	k.value = p.readSince(start)
	return k, err
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// readEach calls read with the decoder at each item of an array, or each value of an object.
func (p *parser) readEach(read func(name string) error) error {
	open, err := p.decoder.ReadToken()
	isObject := open.Kind() == '{'
	for err == nil && p.decoder.PeekKind() != '}' && p.decoder.PeekKind() != ']' {
		name := ""
		if isObject {
			token, err := p.decoder.ReadToken()
			if err != nil {
				return err
			}
			name = token.String()
		}
		err = read(name)
	}
	if err != nil {
		return err
	}
	_, err = p.decoder.ReadToken()
	return err
}

// readSince returns the value that was read since the decoder stood at start.
func (p *parser) readSince(start int64) json.RawMessage {
	end := p.decoder.InputOffset()
	return bytes.TrimLeft(p.text[start:end:end], " \t\r\n:,")
}
