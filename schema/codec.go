package schema

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// codec is json/v2 (exact keys, nil slices as []) with the meaning that
// encoding/json gives to users' structs.
var codec = jsonv2.JoinOptions(
	jsonv1.OmitEmptyWithLegacySemantics(true),
	jsonv1.StringifyWithLegacySemantics(true),
	jsonv1.FormatDurationAsNano(true),
	jsonv1.FormatByteArrayAsArray(true),
	jsonv1.FormatBytesWithLegacySemantics(true),
	jsonv1.ReportErrorsWithLegacySemantics(true), // accepts json:"-," and clashing names
	jsonv2.Deterministic(true),
	jsontext.AllowInvalidUTF8(true), // input is checked by parse; a result is mended, not lost
)

// numberCodec also treats json.Number as a number. Its hooks slow every value,
// so it serves only types that can hold one.
var numberCodec = jsonv2.JoinOptions(codec,
	jsonv2.WithMarshalers(jsonv2.MarshalToFunc(func(enc *jsontext.Encoder, n json.Number) error {
		return enc.WriteValue(jsontext.Value(cmp.Or(n, "0")))
	})),
	jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(func(dec *jsontext.Decoder, n *json.Number) error {
		raw, err := dec.ReadValue()
		if raw.Kind() == '0' {
			*n = json.Number(raw)
		}
		return err
	})),
)

// decoderFor drops the checks that parse has made already. Legacy errors cost a whole
// pass over the input, so they stay only if T has a struct that json/v2 would refuse.
func decoderFor[T any](options jsonv2.Options) jsonv2.Options {
	options = jsonv2.JoinOptions(options, jsontext.AllowDuplicateNames(true))
	modern := jsonv2.JoinOptions(options, jsonv1.ReportErrorsWithLegacySemantics(false))
	if needsLegacy(reflect.TypeFor[T](), modern, map[reflect.Type]bool{}) {
		return options
	}
	return modern
}

func needsLegacy(t reflect.Type, modern jsonv2.Options, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return needsLegacy(t.Elem(), modern, seen)
	case reflect.Struct:
		if implements[json.Unmarshaler](t) || implements[encoding.TextUnmarshaler](t) {
			return false
		}
		return jsonv2.Unmarshal([]byte("{}"), reflect.New(t).Interface(), modern) != nil ||
			slices.ContainsFunc(jsonFields(t), func(f field) bool { return f.has("string") || needsLegacy(f.Type, modern, seen) })
	default:
		return false
	}
}
