package codec

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// isBigNumber reports whether t reads a number of any size from a string.
func isBigNumber(t reflect.Type) bool {
	return ReadsText(t) && (t.PkgPath() == "math/big" || IsDecimal(t))
}

// limitBigNumbers holds a number in quotes to the limits of one without. Parsing its digits
// takes time that grows with their square, and a short exponent stands for very many.
func limitBigNumbers(maxLength int) *jsonv2.Unmarshalers {
	return jsonv2.UnmarshalFromFunc(func(dec *jsontext.Decoder, value encoding.TextUnmarshaler) error {
		if dec.PeekKind() != '"' || !isBigNumber(Deref(reflect.TypeOf(value))) {
			return errors.ErrUnsupported // json/v2 then reads it in its own way
		}
		ahead := scan.Text{Data: bytes.TrimLeft(dec.UnreadBuffer(), " \t\r\n:,")}
		digits, _ := ahead.String(0)
		reason := excessOf(string(digits), maxLength)
		if reason == nil {
			return errors.ErrUnsupported
		}
		if err := dec.SkipValue(); err != nil {
			return err
		}
		return &Refusal{dec.StackPointer(), reason}
	})
}

// excessOf returns the limit that the text of a number is past, or nil.
func excessOf(number string, maxLength int) error {
	if len(number) > maxLength {
		return fmt.Errorf("the number is longer than the limit of %d characters", maxLength)
	}
	marker := strings.LastIndexAny(number, "eEpP")
	if marker < 0 {
		return nil
	}
	// Atoi gives 0 for text that is no exponent, and the nearest int for one that is too large.
	exponent, _ := strconv.Atoi(strings.ReplaceAll(number[marker+1:], "_", ""))
	if exponent < -scan.MaxExponent || exponent > scan.MaxExponent {
		return fmt.Errorf("the number's exponent is beyond the limit of ±%d", scan.MaxExponent)
	}
	return nil
}
