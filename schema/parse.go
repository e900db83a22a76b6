package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A parser builds the tree that the validator reads, and stops at the first limit passed.
type parser struct {
	decoder jsontext.Decoder
	source  bytes.Buffer
	text    string // of the source; the tree's strings share it
	limits  Options
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// parse reads one JSON value that sits depth levels inside the input.
func parse(data []byte, limits Options, depth int) (any, *Error) {
	p := parsers.Get().(*parser)
	defer func() {
		p.source, p.text = bytes.Buffer{}, ""
		p.decoder.Reset(&p.source)
		parsers.Put(p)
	}()
	p.source, p.text, p.limits = *bytes.NewBuffer(data), string(data), limits
	p.decoder.Reset(&p.source, jsontext.AllowDuplicateNames(true)) // the map finds them for less

	tree, err := p.value(depth)
	if err != nil {
		return nil, explainSyntax(err)
	}
	if end := p.decoder.InputOffset(); len(bytes.Trim(data[end:], " \t\r\n")) > 0 {
		return nil, refuse(fmt.Sprintf("there is text after the JSON value, from byte %d on; send one value only", end))
	}
	return tree, nil
}

// next reads a token, and returns its text if it is a string or a number.
func (p *parser) next() (jsontext.Kind, string, error) {
	start := p.decoder.InputOffset()
	token, err := p.decoder.ReadToken()
	kind := token.Kind()
	if err != nil || kind != '"' && kind != '0' {
		return kind, "", err
	}
	end := p.decoder.InputOffset()
	for p.text[start] <= ' ' || p.text[start] == ',' || p.text[start] == ':' {
		start++
	}
	switch text := p.text[start:end]; {
	case kind == '0':
		return kind, text, nil
	case strings.IndexByte(text, '\\') < 0:
		return kind, text[1 : len(text)-1], nil
	}
	return kind, token.String(), nil
}

func (p *parser) value(depth int) (any, error) {
	switch kind, text, err := p.next(); {
	case err != nil:
		return nil, err
	case kind == '"':
		return text, nil
	case kind == '0':
		return p.number(text)
	case kind == 't' || kind == 'f':
		return kind == 't', nil
	case kind == 'n':
		return nil, nil
	case depth >= p.limits.MaxDepth:
		return nil, refuse(fmt.Sprintf("the input is nested deeper than the limit of %d levels", p.limits.MaxDepth))
	case kind == '[':
		return p.array(depth + 1)
	}
	return p.object(depth + 1)
}

func (p *parser) number(text string) (any, error) {
	switch {
	case len(text) > p.limits.MaxNumberLength:
		return nil, p.refuseHere(fmt.Sprintf("the number is longer than the limit of %d characters", p.limits.MaxNumberLength))
	case !exponentInRange(text):
		return nil, p.refuseHere(fmt.Sprintf("the number's exponent is beyond the limit of ±%d", maxExponent))
	}
	return json.Number(text), nil
}

func (p *parser) array(depth int) (any, error) {
	items := make([]any, 0, 4)
	for p.decoder.PeekKind() != ']' {
		item, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		if len(items) == cap(items) { // doubling keeps memory in step with the input; append grows by less
			items = append(make([]any, 0, 2*len(items)), items...)
		}
		items = append(items, item)
	}
	_, err := p.decoder.ReadToken()
	return items, err
}

func (p *parser) object(depth int) (any, error) {
	members := map[string]any{}
	for {
		kind, name, err := p.next()
		if err != nil || kind == '}' {
			return members, err
		}
		before := len(members)
		if members[name], err = p.value(depth); err != nil {
			return nil, err
		}
		if len(members) == before {
			return nil, p.refuseHere("duplicate key; send each field once")
		}
	}
}

// refuseHere names the value just read.
func (p *parser) refuseHere(message string) *Error {
	path, level := "", 0
	for name := range p.decoder.StackPointer().Tokens() {
		level++
		if kind, length := p.decoder.StackIndex(level); kind == '[' {
			path = indexPath(path, int(length)-1)
		} else {
			path = keyPath(path, name)
		}
	}
	return &Error{Faults: []Fault{{Path: path, Message: message}}}
}

func explainSyntax(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return refuse("invalid JSON: the text ends before the value does")
	}
	return refuse(fmt.Sprintf("invalid JSON at byte %d: %v", syntax.ByteOffset, syntax.Err))
}

// encodeTree writes a tree that parse made, which cannot fail.
func encodeTree(tree any) []byte {
	data, _ := jsonv2.Marshal(tree, numberCodec)
	return data
}

func copyTree(tree any) any {
	switch tree := tree.(type) {
	case []any:
		items := make([]any, len(tree))
		for i, item := range tree {
			items[i] = copyTree(item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(tree))
		for name, member := range tree {
			members[name] = copyTree(member)
		}
		return members
	}
	return tree
}
