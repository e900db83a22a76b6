package schema

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// installHooks swaps three of the validator's loops for extensions. Its items loop
// builds an error for every wrong item; its uniqueItems hash ignores signs and
// nesting, so chosen items all collide; and its propertyNames errors have a
// location that is later overwritten.
func installHooks(s *jsonschema.Schema, maxFaults int) {
	if s.PropertyNames != nil {
		s.Extensions = append(s.Extensions, propertyNames{s.PropertyNames})
		s.PropertyNames = nil
	}
	if s.UniqueItems {
		s.UniqueItems = false
		s.Extensions = append(s.Extensions, uniqueItems{})
	}
	if s.Items2020 != nil && len(s.PrefixItems) == 0 {
		s.Extensions = append(s.Extensions, itemsUpTo{s, s.Items2020, maxFaults})
		s.Items2020 = nil
	}
	if items, ok := s.Items.(*jsonschema.Schema); ok {
		s.Extensions = append(s.Extensions, itemsUpTo{s, items, maxFaults})
		s.Items = nil
	}
}

// worthChecking cuts short an array that is far too long, and so is refused whatever its items.
func worthChecking(items []any, array *jsonschema.Schema, maxFaults int) []any {
	if array.MaxItems != nil && len(items)-maxFaults > *array.MaxItems {
		return items[:*array.MaxItems+maxFaults]
	}
	return items
}

type itemsUpTo struct {
	array, schema *jsonschema.Schema
	maxFaults     int
}

func (e itemsUpTo) Validate(ctx *jsonschema.ValidatorContext, v any) {
	items, _ := v.([]any)
	items, faults := worthChecking(items, e.array, e.maxFaults), 0
	for i := 0; i < len(items) && faults <= e.maxFaults; i++ {
		if err := ctx.Validate(e.schema, items[i], []string{strconv.Itoa(i)}); err != nil {
			ctx.AddErr(err)
			faults++
		}
	}
}

type propertyNames struct{ schema *jsonschema.Schema }

func (e propertyNames) Validate(ctx *jsonschema.ValidatorContext, v any) {
	members, _ := v.(map[string]any)
	for name := range members {
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](e.schema.Validate(name)); ok {
			ctx.AddErrors(invalid.Causes, &kind.PropertyNames{Property: name})
		}
	}
}

type uniqueItems struct{}

func (uniqueItems) Validate(ctx *jsonschema.ValidatorContext, v any) {
	items, _ := v.([]any)
	seen := make(map[string]int, len(items))
	var key []byte
	for i, item := range items {
		key = appendIdentity(key[:0], item)
		if first, ok := seen[string(key)]; ok {
			ctx.AddError(&kind.UniqueItems{Duplicates: [2]int{first, i}})
			return
		}
		seen[string(key)] = i
	}
}

// appendIdentity appends bytes that are equal exactly when the values are.
func appendIdentity(b []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		b = append(strconv.AppendInt(append(b, '"'), int64(len(v)), 10), ':')
		return append(b, v...)
	case json.Number:
		if isPlainInteger(v) {
			return append(append(b, v...), ',')
		}
		return append(append(b, rat(v).RatString()...), ',')
	case bool:
		return strconv.AppendBool(b, v)
	case []any:
		b = append(b, '[')
		for _, item := range v {
			b = appendIdentity(b, item)
		}
		return append(b, ']')
	case map[string]any:
		b = append(b, '{')
		for _, name := range slices.Sorted(maps.Keys(v)) {
			b = appendIdentity(appendIdentity(b, name), v[name])
		}
		return append(b, '}')
	}
	return append(b, 'n')
}
