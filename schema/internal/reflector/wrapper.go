package reflector

import (
	"reflect"
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// describeWrapper returns the schema of the values other than null of a type such as
// pgtype.Text or gorm.DeletedAt, which has a Valid field and writes null without it. It
// returns nil for any other type.
func (r *reflector) describeWrapper(t reflect.Type) *shape.Shape {
	if t.Kind() != reflect.Struct || !codec.ReadsJSON(t) || !codec.WritesJSON(t) || r.Described[t] != nil || declaresSchema(t) {
		return nil
	}
	if s := r.describePgtype(t); s != nil {
		return heldBy(t, s)
	}
	fields := slices.DeleteFunc(slices.Clone(codec.Fields(t)), func(f codec.Field) bool { return f.Name == "Valid" })
	if len(fields) != 1 || len(codec.Fields(t)) != 2 || fields[0].ViaPointer() || codec.TryWrite(reflect.New(t).Elem()) != "null" {
		return nil
	}
	sample := sampleOf(t)
	written := codec.TryWrite(sample)
	read, readable := codec.TryRead(t, written)
	_, readsNull := codec.TryRead(t, "null")
	if !readable || !readsNull || codec.TryWrite(read) != written || codec.TryWrite(sample.FieldByIndex(fields[0].Index)) != written {
		return nil
	}
	// The wrapper's own method writes its value, so no rule for a type reaches that.
	custom := r.Custom
	r.Custom = codec.Custom{}
	s, _ := r.describeNonNull(fields[0].Type)
	r.Custom = custom
	if s.GoType == nil && s.Ref == nil {
		heldBy(t, s)
	}
	return s
}

// pgtypes are those types of pgx whose JSON is not simply that of one of their fields.
var pgtypes = map[string]struct {
	scalar
	// special lists the strings that a database may hold in place of an ordinary value.
	special []string
}{
	"UUID":        {scalar: scalar{kind: "string", format: "uuid"}},
	"Point":       {scalar: scalar{kind: "string", description: `A point, as in "(1.5,2)".`}},
	"Numeric":     {scalar{kind: "number"}, []string{"NaN", "Infinity", "-Infinity"}},
	"Date":        {scalar{kind: "string", format: "date"}, infinities},
	"Timestamptz": {scalar{kind: "string", format: "date-time"}, infinities},
	"Timestamp": {scalar{
		kind: "string", description: "A date and time with no zone, as in 2027-03-12T09:30:00.",
		// Some releases of pgx write a Z, and the database would drop any other zone in silence.
		pattern: `^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?Z?$`,
	}, infinities},
}

var infinities = []string{"infinity", "-infinity"}

func (r *reflector) describePgtype(t reflect.Type) *shape.Shape {
	known, ok := pgtypes[t.Name()]
	if !ok || t.PkgPath() != "github.com/jackc/pgx/v5/pgtype" {
		return nil
	}
	s := known.shape()
	if r.Input || known.special == nil {
		return s
	}
	return &shape.Shape{AnyOf: []*shape.Shape{s, shape.Of("string").Set("enum", known.special)}}
}

// withoutSpecials looks inside the choice that describePgtype makes for a result.
func withoutSpecials(s *shape.Shape) *shape.Shape {
	if s.Types == nil && len(s.AnyOf) == 2 && s.AnyOf[1].Kind() == "string" && s.AnyOf[1].Keyword("enum") != nil {
		return s.AnyOf[0]
	}
	return s
}
