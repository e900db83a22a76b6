package schema

import (
	"cmp"
	"encoding/json"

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
