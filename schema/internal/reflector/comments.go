package reflector

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
)

// Comments are what a type's source says. Package schema describes the fields.
type Comments struct {
	Doc    string
	Fields map[string]string
	Enum   []string
	Legend string
}

// A declaration is where a field stands in the source: in a named type, and within any
// structs that are declared in place there.
type declaration struct {
	owner reflect.Type
	path  string
}

// declarationOf returns that of a field of the struct that is itself declared at outer.
func declarationOf(f codec.Field, outer declaration) declaration {
	if f.Owner.Name() != "" {
		return declaration{f.Owner, f.Name}
	}
	return declaration{outer.owner, outer.path + "." + f.Name}
}

func (r *reflector) commentsOn(t reflect.Type) Comments {
	if r.Comments == nil || t == nil || t.PkgPath() == "" {
		return Comments{}
	}
	return r.Comments(t)
}

// constantsOf returns the Go values of the constants that the source gives to t.
func (r *reflector) constantsOf(t reflect.Type) []any {
	if t.Kind() != reflect.String && !codec.IsInteger(t) {
		return nil
	}
	var constants []any
	for _, text := range r.commentsOn(t).Enum {
		value := reflect.New(t).Elem()
		var err error
		switch {
		case t.Kind() == reflect.String:
			value.SetString(text)
		case value.CanInt():
			var n int64
			n, err = strconv.ParseInt(text, 10, t.Bits())
			value.SetInt(n)
		default:
			var n uint64
			n, err = strconv.ParseUint(text, 10, t.Bits())
			value.SetUint(n)
		}
		if err != nil {
			r.fail("the constant %s does not fit %s; run go generate", text, t)
		}
		constants = append(constants, value.Interface())
	}
	return constants
}

// noteOn returns what any description of a field of type t must add for its numbers to make sense.
func (r *reflector) noteOn(t reflect.Type) string {
	for range codec.MaxIndirections {
		inner, _ := r.standIn(t)
		if kind := t.Kind(); inner == nil && (kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map) {
			inner = t.Elem()
		}
		if inner == nil || r.Described[t] != nil {
			break
		}
		t = inner
	}
	switch {
	case r.Described[t] != nil || !codec.IsInteger(t):
		return ""
	case t == durationType:
		return "In nanoseconds: 1 second is 1000000000."
	case r.hasCodecMethods(t):
		return ""
	}
	return r.commentsOn(t).Legend
}

func joinSentences(first, second string) string {
	if second == "" {
		return first
	}
	return strings.TrimSpace(first + " " + second)
}
