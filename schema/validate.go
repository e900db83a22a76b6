package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

type validator interface{ Validate() error }

// A checker calls the Validate methods of a decoded value, at any depth.
type checker struct {
	fields map[reflect.Type][]field
}

// newChecker returns nil if nothing in t has a Validate method.
func newChecker(t reflect.Type) *checker {
	c := &checker{fields: map[reflect.Type][]field{}}
	seen, found := map[reflect.Type]bool{}, false
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		if t = valueType(t); seen[t] {
			return
		}
		seen[t], found = true, found || implements[validator](t)
		switch t.Kind() {
		case reflect.Slice, reflect.Array, reflect.Map:
			visit(t.Elem())
		case reflect.Struct:
			c.fields[t] = jsonFields(t)
			for _, f := range c.fields[t] {
				visit(f.Type)
				for _, embedded := range f.via {
					found = found || implements[validator](embedded.Type)
				}
			}
		default:
		}
	}
	if visit(t); !found {
		return nil
	}
	return c
}

type checkRun struct {
	*checker
	limit  int
	faults []Fault
}

func (c *checker) run(v reflect.Value, limit int) []Fault {
	run := checkRun{checker: c, limit: limit}
	run.visit(v, "")
	return run.faults
}

func (r *checkRun) visit(v reflect.Value, path string) {
	if len(r.faults) > r.limit {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			r.visit(v.Elem(), path)
		}
		return
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			r.visit(v.Index(i), indexPath(path, i))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			item := reflect.New(v.Type().Elem()).Elem() // addressable, for a pointer receiver
			item.Set(v.MapIndex(key))
			r.visit(item, keyPath(path, fmt.Sprint(key)))
		}
	case reflect.Struct:
		if nullableElem(v.Type()) != nil {
			r.visit(v.FieldByName("Value"), path)
			return
		}
		for _, f := range r.fields[v.Type()] {
			member, err := v.FieldByIndexErr(f.Index)
			// The zero value of an optional field stands for one that was not sent.
			if err == nil && member.CanInterface() && (!f.has("omitempty") && !f.has("omitzero") || !member.IsZero()) {
				r.visit(member, keyPath(path, f.name))
			}
		}
	default:
	}
	r.validate(v, path)
}

// validate calls v's method, or else those of its embedded structs, which Go
// does not promote when there are two.
func (r *checkRun) validate(v reflect.Value, path string) {
	if !v.CanInterface() {
		return
	}
	if own, ok := v.Addr().Interface().(validator); ok {
		r.add(own.Validate(), path)
	} else if v.Kind() == reflect.Struct {
		for f, member := range v.Fields() {
			if f.Anonymous && f.Type.Kind() == reflect.Struct && f.Tag.Get("json") == "" {
				r.validate(member, path)
			}
		}
	}
}

func (r *checkRun) add(err error, path string) {
	if err == nil {
		return
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			r.add(each, path)
		}
		return
	}
	fault := Fault{Message: err.Error()}
	if pointer, ok := errors.AsType[*Fault](err); ok {
		fault = *pointer
	}
	errors.As(err, &fault)
	if path != "" && fault.Path != "" && fault.Path[0] != '[' {
		path += "."
	}
	r.faults = append(r.faults, Fault{Path: path + fault.Path, Message: fault.Message})
}
