package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/finding"
)

// Limits bound how deep arrays and objects nest, and how many characters one number has.
type Limits struct{ Depth, NumberLength int }

// MaxExponent is just past what a float64 holds. The validator computes with exact
// fractions, so a larger exponent would cost time out of all proportion.
const MaxExponent = 400

// ExponentInRange reports whether a number's exponent, if it has one, is within the limit.
func ExponentInRange(number []byte) bool {
	for i, c := range number {
		if c == 'e' || c == 'E' {
			exponent, err := strconv.Atoi(string(number[i+1:]))
			return err == nil && -MaxExponent <= exponent && exponent <= MaxExponent
		}
	}
	return true
}

type verifier struct{ decoder *jsontext.Decoder }

// Verify returns the first reason why data is not one JSON value within the limits, or nil.
func Verify(data []byte, limits Limits) *finding.Finding {
	if IsValid(data, limits) { // that is quicker than reading token by token
		return nil
	}
	v := verifier{jsontext.NewDecoder(bytes.NewBuffer(data))}
	for {
		if fault := v.readToken(limits); fault != nil {
			return fault
		}
		if v.decoder.StackDepth() == 0 {
			break
		}
	}
	end := v.decoder.InputOffset()
	if len(bytes.Trim(data[end:], " \t\r\n")) > 0 {
		return worded(nil, "there is text after the JSON value, from byte %d on; send one value only", end)
	}
	return nil
}

func (v verifier) readToken(limits Limits) *finding.Finding {
	if v.decoder.PeekKind() == '0' {
		return v.readNumber(limits)
	}
	if _, err := v.decoder.ReadToken(); err != nil {
		return v.explain(err)
	}
	if v.decoder.StackDepth() > limits.Depth {
		return worded(nil, "the input is nested deeper than the limit of %d levels", limits.Depth)
	}
	return nil
}

func (v verifier) readNumber(limits Limits) *finding.Finding {
	number, err := v.decoder.ReadValue()
	switch {
	case err != nil:
		return v.explain(err)
	case len(number) > limits.NumberLength:
		return worded(v.path(v.decoder.StackPointer()), "the number is longer than the limit of %d characters", limits.NumberLength)
	case !ExponentInRange(number):
		return worded(v.path(v.decoder.StackPointer()), "the number's exponent is beyond the limit of ±%d", MaxExponent)
	}
	return nil
}

func (v verifier) explain(err error) *finding.Finding {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		return worded(nil, "invalid JSON: the text ends before the value does")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return worded(v.path(syntax.JSONPointer), "duplicate key; send each field once")
	}
	return worded(nil, "invalid JSON at byte %d: %v", syntax.ByteOffset, syntax.Err)
}

// path converts a pointer to where the decoder stands.
func (v verifier) path(pointer jsontext.Pointer) finding.Path {
	var path finding.Path
	for name := range pointer.Tokens() {
		step := finding.Member(name)
		if kind, length := v.decoder.StackIndex(len(path) + 1); kind == '[' {
			step = finding.Item(int(length) - 1)
		}
		path = append(path, step)
	}
	return path
}

func worded(path finding.Path, format string, args ...any) *finding.Finding {
	return &finding.Finding{Path: path, Rule: finding.Worded, Text: fmt.Sprintf(format, args...)}
}

// IsValid reports whether [Verify] would find nothing wrong.
func IsValid(data []byte, limits Limits) bool {
	_, withinLimits := Index(data, limits)
	return withinLimits && jsontext.Value(data).IsValid()
}
