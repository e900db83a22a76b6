// Package methods calls the Validate methods of a decoded value, at any depth.
package methods

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/finding"
)

// A Validator is a value that checks itself.
type Validator interface{ Validate() error }

// A Walk leads through the values of one type to those that have a Validate method.
type Walk struct {
	// elem is for what a pointer, a Nullable, a slice, an array or a map holds.
	elem     *Walk
	fields   []field
	members  map[reflect.Type]*Walk // of a union
	nullable bool
	// plainNull marks a sql.Null[T] or a similar type that is encoded as its value.
	plainNull bool
	// validates reports that the type has the method, or embeds a struct that has.
	validates bool
}

type field struct {
	codec.Field
	walk *Walk
	// mayBeAbsent reports that the zero value stands for one that was not sent.
	mayBeAbsent bool
}

// Plan returns the walk for a type, or nil if nothing in it has a Validate method.
// The fields in relaxed are those that a rule has left out or made optional.
func Plan(t reflect.Type, custom *codec.Custom, relaxed []reflect.StructField) *Walk {
	return planner{custom.Unions, custom.PlainNulls, relaxed, map[reflect.Type]*Walk{}}.plan(t)
}

type planner struct {
	unions     map[reflect.Type]*codec.Union
	plainNulls bool
	relaxed    []reflect.StructField
	known      map[reflect.Type]*Walk
}

func (p planner) plan(t reflect.Type) *Walk {
	if w, ok := p.known[t]; ok {
		return w
	}
	if !codec.Contains(t, func(t reflect.Type) bool { return Validates(t) || p.unions[t] != nil }) {
		return nil
	}
	w := &Walk{validates: Validates(t), nullable: codec.NullableElem(t) != nil}
	p.known[t] = w
	switch kind := t.Kind(); {
	case w.nullable:
		w.elem = p.plan(reflect.PointerTo(codec.NullableElem(t)))
	case p.plainNulls && codec.SQLNullElem(t) != nil:
		w.plainNull, w.elem = true, p.plan(codec.SQLNullElem(t))
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array, kind == reflect.Map:
		w.elem = p.plan(t.Elem())
	case p.unions[t] != nil:
		w.members = map[reflect.Type]*Walk{}
		for _, member := range p.unions[t].Members {
			w.members[member.Type] = p.plan(member.Type)
		}
	case kind == reflect.Struct:
		for _, f := range codec.Fields(t) {
			if inner := p.plan(f.Type); inner != nil {
				isRelaxed := slices.ContainsFunc(p.relaxed, func(other reflect.StructField) bool { return codec.IsSameField(f.StructField, other) })
				w.fields = append(w.fields, field{f, inner, f.Omittable() || isRelaxed})
			}
		}
	}
	return w
}

// Validates reports whether t has a Validate method, or embeds a struct that has.
func Validates(t reflect.Type) bool {
	if codec.Implements[Validator](t) {
		return true
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); isFlattened(f) && Validates(f.Type) {
			return true
		}
	}
	return false
}

// isFlattened reports whether a field is an embedded struct whose fields count as the outer one's.
func isFlattened(f reflect.StructField) bool {
	return f.Anonymous && f.Type.Kind() == reflect.Struct && f.Tag.Get("json") == ""
}

// A Refusal is an error that a Validate method returned, and the place of its value.
type Refusal struct {
	Path finding.Path
	Err  error
}

// Run calls the methods within an addressable value, inner ones first. It stops once it has
// more refusals than the limit.
func (w *Walk) Run(v reflect.Value, limit int) []Refusal {
	r := run{limit: limit}
	r.visit(w, v)
	return r.refusals
}

type run struct {
	limit    int
	path     finding.Path
	refusals []Refusal
}

func (r *run) visit(w *Walk, v reflect.Value) {
	switch kind := v.Kind(); {
	case len(r.refusals) > r.limit:
		return
	case w.nullable:
		r.visit(w.elem, v.FieldByName("Value"))
	case w.plainNull:
		if w.elem != nil && v.Field(1).Bool() {
			r.visit(w.elem, v.Field(0))
		}
	case kind == reflect.Pointer && !v.IsNil():
		r.visit(w.elem, v.Elem())
	case kind == reflect.Interface && !v.IsNil() && w.members[v.Elem().Type()] != nil:
		r.visit(w.members[v.Elem().Type()], addressable(v.Elem()))
	case kind == reflect.Struct:
		r.visitFields(w, v)
	case w.elem == nil || kind == reflect.Pointer:
	case kind == reflect.Map:
		r.visitMap(w.elem, v)
	default:
		for i := range v.Len() {
			r.enter(finding.Item(i), w.elem, v.Index(i))
		}
	}
	if w.validates {
		r.validate(v)
	}
}

func (r *run) enter(step finding.Step, w *Walk, v reflect.Value) {
	r.path = append(r.path, step)
	r.visit(w, v)
	r.path = r.path[:len(r.path)-1]
}

func (r *run) visitFields(w *Walk, v reflect.Value) {
	for i := range w.fields {
		f := &w.fields[i]
		member, err := v.FieldByIndexErr(f.Index)
		if err == nil && member.CanInterface() && (!f.mayBeAbsent || !member.IsZero()) {
			r.enter(finding.Member(f.JSONName), f.walk, member)
		}
	}
}

func (r *run) visitMap(w *Walk, v reflect.Value) {
	type entry struct {
		name  string
		value reflect.Value
	}
	entries := make([]*entry, 0, v.Len())
	for key, value := range v.Seq2() {
		entries = append(entries, &entry{fmt.Sprint(key), addressable(value)})
	}
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.name, b.name) })
	for _, e := range entries {
		r.enter(finding.Member(e.name), w, e.value)
	}
}

// addressable returns a copy of v on which a method with a pointer receiver can be called.
func addressable(v reflect.Value) reflect.Value {
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}

// validate calls v's method, or else those of its embedded structs, which Go does not
// promote when there are two.
func (r *run) validate(v reflect.Value) {
	if !v.CanInterface() {
		return
	}
	if own, ok := v.Addr().Interface().(Validator); ok {
		if err := own.Validate(); err != nil {
			r.refusals = append(r.refusals, Refusal{slices.Clone(r.path), err})
		}
		return
	}
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		if isFlattened(v.Type().Field(i)) {
			r.validate(v.Field(i))
		}
	}
}
