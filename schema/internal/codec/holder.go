package codec

import (
	"reflect"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/gowebmcp/sdk/schema/internal/decimal"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Holder is the Go type that a value will be decoded into. It may refuse or change a
// value that the schema accepts: an int64 overflows, an address is malformed, a float rounds.
type Holder struct {
	Type reflect.Type
	// Quoted marks a number or a boolean that travels as a string, as with json:",string".
	Quoted bool
	// ReadsItself marks a type with its own UnmarshalJSON or UnmarshalText.
	ReadsItself bool
}

// HolderOf returns the holder of a shape's values, or nil if the schema says all there is to say.
func HolderOf(s *shape.Shape) *Holder {
	t := s.GoType
	if t == nil || t.Kind() == reflect.Interface {
		return nil
	}
	h := &Holder{Type: t, ReadsItself: ReadsJSON(t) || ReadsText(t)}
	h.Quoted = !h.ReadsItself && s.Kind() == "string" && (IsInteger(t) || IsFloat(t) || t.Kind() == reflect.Bool)
	return h
}

// Read decodes one value, and returns a pointer to it.
func (h *Holder) Read(value []byte) (reflect.Value, error) {
	if h.Quoted && value[0] == '"' {
		value = scan.Unquote(value)
	}
	target := reflect.New(h.Type)
	return target, jsonv2.Unmarshal(value, target.Interface(), ReadAny)
}

// Try returns the error that decoding the value would give. Numbers, of which an input can
// hold very many, are spared the decoder when they are plainly in range.
func (h *Holder) Try(value []byte) error {
	if !h.ReadsItself && scan.IsNumber(value[0]) && h.holdsNumber(value) {
		return nil
	}
	_, err := h.Read(value)
	return err
}

func (h *Holder) holdsNumber(number []byte) bool {
	var err error
	switch {
	case h.floatBits() > 0:
		_, err = strconv.ParseFloat(string(number), h.floatBits())
	case !IsInteger(h.Type):
		return false
	case h.Type.Kind() >= reflect.Uint:
		_, err = strconv.ParseUint(string(number), 10, h.Type.Bits())
	default:
		_, err = strconv.ParseInt(string(number), 10, h.Type.Bits())
	}
	return err == nil
}

// floatBits returns the width of the float that holds a number, or 0 if none does.
func (h *Holder) floatBits() int {
	if IsFloat(h.Type) && !h.ReadsItself {
		return h.Type.Bits()
	}
	return 0
}

// Round returns the number that a float would hold in place of this one, written in the
// fewest digits that identify it. It returns nil if that is the same number, as for 0.1,
// or if the float cannot hold it at all.
func (h *Holder) Round(number []byte) []byte { return round(number, h.floatBits()) }

func round(number []byte, bits int) []byte {
	exact := decimal.Parse(number)
	digits, magnitude := 15, 300 // every decimal within these survives a float64
	if bits == 32 {
		digits, magnitude = 6, 36
	}
	if bits == 0 || exact.Digits() <= digits && -magnitude < exact.Magnitude() && exact.Magnitude() < magnitude {
		return nil
	}
	held, err := strconv.ParseFloat(string(number), bits)
	text := strconv.AppendFloat(nil, held, 'g', -1, bits)
	rounded := decimal.Parse(text)
	if err != nil || rounded.Compare(&exact) == 0 {
		return nil
	}
	return text
}
