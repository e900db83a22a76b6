package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/fields"
	"github.com/gowebmcp/sdk/schema/internal/reflector"
)

// dynamicTypes describes the types that turn up behind an interface in a result, which no
// schema could say anything of beforehand.
type dynamicTypes struct {
	config reflector.Config
	known  sync.Map // reflect.Type → *dynamicType
}

// describe returns nothing of use for a type that cannot be reflected, which is still written unless
// it may have a writeOnly field.
func (d *dynamicTypes) describe(t reflect.Type) *dynamicType {
	if known, ok := d.known.Load(t); ok {
		return known.(*dynamicType)
	}
	var described dynamicType
	source, err := reflector.Reflect(t, d.config)
	if err == nil {
		described.Edited, _ = fields.Apply(source.Shape, nil, false) // only an edit can be wrong
		described.Secrets = append(described.Secrets, source.Secrets...)
		err = source.Check(described.Shape)
	}
	if err != nil && reflector.HoldsWriteOnly(t) {
		described.err = err
	}
	d.known.Store(t, &described)
	return &described
}

type dynamicType struct {
	fields.Edited
	// err says why a value of the type must not be written.
	err error
}

// write writes a value without its writeOnly fields, and leaves one that has none to the encoder.
func (d *dynamicTypes) write(enc *jsontext.Encoder, value *any) error {
	switch (*value).(type) {
	case nil, bool, float64, string, []any, map[string]any, json.RawMessage:
		return errors.ErrUnsupported
	}
	described := d.describe(reflect.TypeOf(*value))
	if described.ToAgent == nil {
		return cmp.Or(described.err, errors.ErrUnsupported)
	} else if described.err != nil {
		return described.err
	}
	data, err := jsonv2.Marshal(*value, enc.Options())
	if err != nil {
		return errors.New(err.Error()) // json/v2 would take some errors as a sign to go on without the hook
	}
	data, _ = described.ToAgent.Apply(data) // this way refuses nothing
	return enc.WriteValue(data)
}

// addTo returns options that also write by d.
func (d *dynamicTypes) addTo(options jsonv2.Options) jsonv2.Options {
	others, _ := jsonv2.GetOption(options, jsonv2.WithMarshalers)
	return jsonv2.JoinOptions(options, jsonv2.WithMarshalers(jsonv2.JoinMarshalers(others, jsonv2.MarshalToFunc(d.write))))
}
