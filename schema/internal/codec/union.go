package codec

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// A Union is an interface whose implementations are told apart by one field of their JSON.
type Union struct {
	Tag string
	// Members are in the order of their names.
	Members []Member
	hooks
}

// A Member is a struct, or a pointer to one, and the value that the tag has for it.
type Member struct {
	Name string
	Type reflect.Type
}

// NewUnion returns the union of the given values' types.
func NewUnion[I any](tag string, members map[string]I) (*Union, error) {
	if reflect.TypeFor[I]().Kind() != reflect.Interface || tag == "" || len(members) == 0 {
		return nil, errors.New("a union needs an interface type, the name of a tag field, and at least one member")
	}
	u := &Union{Tag: tag}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		t := reflect.TypeOf(members[name])
		if t == nil || Deref(t).Kind() != reflect.Struct {
			return nil, fmt.Errorf("the member %q is not a struct, so it has no place for the tag; wrap it in one", name)
		}
		if other := u.memberOf(t); other != nil {
			return nil, fmt.Errorf("%q and %q are both %s, so a result could not say which it is; give each its own type", other.Name, name, t)
		}
		u.Members = append(u.Members, Member{name, t})
	}
	// A hook for *I sees only values that are declared as I, and not every type that implements it.
	u.write = jsonv2.MarshalToFunc(func(enc *jsontext.Encoder, value *I) error { return u.encode(enc, *value) })
	u.read = jsonv2.UnmarshalFromFunc(func(dec *jsontext.Decoder, value *I) error { return u.decode(dec, reflect.ValueOf(value).Elem()) })
	return u, nil
}

func (u *Union) memberOf(t reflect.Type) *Member {
	for i := range u.Members {
		if Deref(u.Members[i].Type) == Deref(t) {
			return &u.Members[i]
		}
	}
	return nil
}

func (u *Union) encode(enc *jsontext.Encoder, value any) error {
	if !reflect.Indirect(reflect.ValueOf(value)).IsValid() {
		return enc.WriteToken(jsontext.Null)
	}
	member := u.memberOf(reflect.TypeOf(value))
	if member == nil {
		return fmt.Errorf("%T is not a member of its union; add it", value)
	}
	fields, err := jsonv2.Marshal(value, enc.Options())
	if err != nil {
		return err
	}
	tagged, _ := jsonv2.Marshal(map[string]string{u.Tag: member.Name}) // strings always encode
	tagged = tagged[:len(tagged)-1]
	text := scan.Trusted(fields)
	for at, more := text.First(0); more; {
		name, value := text.Member(at)
		end := text.End(value)
		if string(name) != u.Tag { // the struct's own field may have been left empty
			tagged = append(append(tagged, ','), fields[at:end]...)
		}
		at, more = text.Next(end)
	}
	return enc.WriteValue(append(tagged, '}'))
}

// decode looks ahead for the tag, which it can because the whole input is in the decoder's
// buffer. Reading the object first would parse a nested union once for each level.
func (u *Union) decode(dec *jsontext.Decoder, target reflect.Value) error {
	if dec.PeekKind() == 'n' {
		return dec.SkipValue()
	}
	name := TagValue(&scan.Text{Data: bytes.TrimLeft(dec.UnreadBuffer(), " \t\r\n:,")}, 0, u.Tag)
	for _, member := range u.Members {
		if member.Name == string(name) {
			value := reflect.New(member.Type)
			err := jsonv2.UnmarshalDecode(dec, value.Interface())
			target.Set(value.Elem())
			return err
		}
	}
	return fmt.Errorf("its %s names no member of the union", u.Tag)
}

// TagValue returns the text of an object's tag field, or nil if it has none that is a string.
func TagValue(text *scan.Text, object int, tag string) []byte {
	if text.Byte(object) != '{' {
		return nil
	}
	for name, at := range text.Members(object) {
		if string(name) == tag && text.Byte(at) == '"' {
			value, _ := text.String(at)
			return value
		}
	}
	return nil
}
