package schema

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/methods"
	"github.com/gowebmcp/sdk/schema/internal/reflector"
	"github.com/gowebmcp/sdk/schema/internal/rules"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Rule overrides the schema of a type that you cannot edit, or changes it for one use.
// Pass rules to [NewInputWith] and [NewOutputWith], which
// report any mistake in them. Of two rules for one type, the later wins.
type Rule struct{ apply func(*rules.Set) error }

func collect(all []Rule, input bool) (*rules.Set, error) {
	set := &rules.Set{Config: reflector.Config{Input: input}}
	for _, rule := range all {
		if rule.apply == nil {
			continue
		}
		if err := rule.apply(set); err != nil {
			return nil, fmt.Errorf("schema: %w", err)
		}
	}
	return set, nil
}

// Describe gives T a JSON Schema, wherever it appears. T is still read and written by its own
// methods, so the schema must be true of those. Unless T is the whole value, it may have no $ref.
//
//	schema.Describe[geo.Point](`{"type":"array","items":{"type":"number"},"minItems":2,"maxItems":2}`)
func Describe[T any](jsonSchema string) Rule {
	return Rule{func(set *rules.Set) error {
		t := reflect.TypeFor[T]()
		if err := verifyDocument([]byte(jsonSchema)); err != nil {
			return fmt.Errorf("in Describe[%s]: %w", t, err)
		}
		told, err := shape.Parse([]byte(jsonSchema))
		set.Describe(t, told)
		return err
	}}
}

// Convert encodes every T as a U and decodes it from one, with U's schema. An error from the function from is
// shown to the sender as a fault of that value. A type that is only ever read may have a
// nil to, and one that is only ever written a nil from. If T is a pointer,
// nil is null, and neither function sees it.
//
//	schema.Convert(func(u url.URL) (string, error) { return u.String(), nil }, parseURL)
func Convert[T, U any](to func(T) (U, error), from func(U) (T, error)) Rule {
	return Rule{func(set *rules.Set) error {
		t := reflect.TypeFor[T]()
		if t == reflect.TypeFor[U]() {
			return fmt.Errorf("in Convert: %s cannot travel as itself; convert it to another type", t)
		}
		read := from
		if set.Input && from != nil {
			read = validatingFirst(from, &set.Custom)
		}
		set.Custom.Conversions = with(set.Custom.Conversions, t, codec.NewConversion(to, read))
		return nil
	}}
}

// validatingFirst calls the Validate methods within a U, which is gone once it is converted.
func validatingFirst[T, U any](from func(U) (T, error), custom *codec.Custom) func(U) (T, error) {
	plan := sync.OnceValue(func() *methods.Walk { return methods.Plan(reflect.TypeFor[U](), custom, nil) }) // later rules add to custom
	return func(sent U) (converted T, err error) {
		if walk := plan(); walk != nil {
			if refusals := walk.Run(reflect.ValueOf(&sent).Elem(), 0); len(refusals) > 0 {
				return converted, refusals[0].Err
			}
		}
		return from(sent)
	}
}

// PlainNulls makes sql.NullString and similar types encode as their value or null, and not as an
// object with a Valid field. It covers sql.Null[T], and the Null types that sqlc writes for enums.
func PlainNulls() Rule {
	return Rule{func(set *rules.Set) error {
		set.Custom.PlainNulls = true
		return nil
	}}
}

// Union lets the interface I hold any of the given structs. In JSON, each is an object with
// one more field, named tag, whose value is its key in members. A member that is given as a
// pointer is decoded as one.
//
//	schema.Union("kind", map[string]Shape{"circle": Circle{}, "square": Square{}})
func Union[I any](tag string, members map[string]I) Rule {
	return Rule{func(set *rules.Set) error {
		union, err := codec.NewUnion(tag, members)
		if err != nil {
			return fmt.Errorf("in Union[%s]: %w", reflect.TypeFor[I](), err)
		}
		set.Custom.Unions = with(set.Custom.Unions, reflect.TypeFor[I](), union)
		return nil
	}}
}

// Tags reads the struct tags of other libraries, with the meaning that each gives them:
// "validate" for go-playground/validator, "binding" for gin, and "huma".
func Tags(names ...string) Rule {
	return Rule{func(set *rules.Set) error {
		for _, name := range names {
			if !slices.Contains([]string{"validate", "binding", "huma"}, name) {
				return fmt.Errorf(`the tags %q are not known; use "validate", "binding" or "huma"`, name)
			}
		}
		set.Tags = append(set.Tags, names...)
		return nil
	}}
}

// Comments are what a type's source says, and reflection cannot see. The file that webmcp-gen -comments writes has them.
type Comments struct {
	// Doc is the type's doc comment.
	Doc string
	// Fields has the comment of each field by its Go name. A field of a struct that is
	// declared in place is named from the outer one, as in Body.Title.
	Fields map[string]string
	// Enum has the value of each constant of a string or integer type, in source order.
	Enum []string
	// Legend names the constants of an integer type, as in "1 = Low, 2 = High".
	Legend string
}

func with[V any](m map[reflect.Type]V, t reflect.Type, value V) map[reflect.Type]V {
	if m == nil {
		m = map[reflect.Type]V{}
	}
	m[t] = value
	return m
}
