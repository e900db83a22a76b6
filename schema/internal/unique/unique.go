// Package unique finds equal items in an array, and equal keys in an object. Two values are
// equal if their JSON is, or if the handler would get the same Go value for both, as it
// does for one UUID in two letter cases.
//
// It compares 64-bit hashes with a random seed, so chosen input cannot make it slow. In the
// longest list that 1 MiB can hold, the chance of taking two distinct items for equal is
// below one in a billion, and that only ever refuses an input.
package unique

import (
	"hash/maphash"
	"reflect"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/decimal"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

var seed = maphash.MakeSeed()

// A Finder searches one text.
type Finder struct {
	text *scan.Text
	// known has the hashes of long containers, which lists nested in lists would each ask for.
	known   map[place]uint64
	holders map[*shape.Shape]*codec.Holder
}

type place struct {
	at    int
	shape *shape.Shape
}

const longContainer = 64

// NewFinder returns a finder for text.
func NewFinder(text *scan.Text) *Finder {
	return &Finder{text: text, known: map[place]uint64{}, holders: map[*shape.Shape]*codec.Holder{}}
}

// GoItems returns the shape of an array's items if Go may take two that differ as JSON for
// the same, and otherwise nil.
func GoItems(array *shape.Shape) *shape.Shape {
	if array.Items == nil {
		return nil
	}
	for s := range array.Items.All() {
		if h := codec.HolderOf(s); h != nil && (h.ReadsItself || !codec.IsInteger(h.Type)) {
			return array.Items
		}
	}
	return nil
}

// Items returns the indexes of the first two equal items of an array. The shape is what
// [GoItems] returned.
func (f *Finder) Items(array int, goItems *shape.Shape) (first, second int, found bool) {
	first, second, found = f.items(array, nil)
	if !found && goItems != nil {
		return f.items(array, goItems)
	}
	return first, second, found
}

func (f *Finder) items(array int, s *shape.Shape) (first, second int, found bool) {
	seen := map[uint64]int{}
	for i, at := range f.text.Items(array) {
		hash := f.hash(at, s)
		if earlier, ok := seen[hash]; ok {
			return earlier, i, true
		}
		seen[hash] = i
	}
	return 0, 0, false
}

// Key returns the first key of an object that means the same to the keys' Go type as an earlier one.
func (f *Finder) Key(object int, keys *codec.Holder) (name []byte, found bool) {
	seen := map[[2]uint64]bool{}
	for at, more := f.text.First(object); more; {
		name, value := f.text.Member(at)
		asJSON, asGo := [2]uint64{0, f.hash(at, nil)}, [2]uint64{1, f.hashScalar(at, keys)}
		if seen[asJSON] || seen[asGo] {
			return name, true
		}
		seen[asJSON], seen[asGo] = true, true
		at, more = f.text.Next(f.text.End(value))
	}
	return nil, false
}

// hash hashes a value as JSON if s is nil, and otherwise as Go would hold it.
func (f *Finder) hash(at int, s *shape.Shape) uint64 {
	s, holder := f.resolve(s)
	if !scan.IsContainer(f.text.Byte(at)) {
		return f.hashScalar(at, holder)
	}
	if hash, ok := f.known[place{at, s}]; ok {
		return hash
	}
	hash := uint64(f.text.Byte(at))
	if f.text.Byte(at) == '[' {
		for _, item := range f.text.Items(at) {
			hash = combine(hash, f.hash(item, inside(s, nil)))
		}
	} else {
		for name, value := range f.text.Members(at) { // a sum is the same in any order
			hash += combine(maphash.Bytes(seed, name), f.hash(value, inside(s, name)))
		}
	}
	if f.text.End(at)-at >= longContainer {
		f.known[place{at, s}] = hash
	}
	return hash
}

func combine(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// resolve looks through what reflection puts around a type: a choice of null, and a $ref.
func (f *Finder) resolve(s *shape.Shape) (*shape.Shape, *codec.Holder) {
	if s == nil {
		return nil, nil
	}
	s, _ = s.NonNull()
	if s.Ref != nil && s.GoType == nil {
		s = s.Ref
	}
	holder, ok := f.holders[s]
	if !ok {
		holder = codec.HolderOf(s)
		f.holders[s] = holder
	}
	return s, holder
}

// inside returns the shape of a container's member, or of its items if name is nil.
func inside(s *shape.Shape, name []byte) *shape.Shape {
	switch {
	case s == nil:
		return nil
	case name == nil:
		return s.Items
	}
	if field := s.Field(string(name)); field != nil {
		return field
	}
	return s.AdditionalProperties
}

func (f *Finder) hashScalar(at int, holder *codec.Holder) uint64 {
	value := f.text.Value(at)
	if len(value) == 0 {
		return 0
	}
	if holder != nil && (holder.ReadsItself || value[0] == '"') {
		held, err := holder.Read(value)
		switch held = held.Elem(); {
		case err != nil:
		case held.Comparable():
			return maphash.Comparable(seed, held.Interface())
		case held.Kind() == reflect.Slice && held.Type().Elem().Kind() == reflect.Uint8:
			return maphash.Bytes(seed, held.Bytes())
		}
	}
	switch {
	case value[0] == '"':
		return combine('"', maphash.Bytes(seed, scan.Unquote(value)))
	case !scan.IsNumber(value[0]):
		return combine(0, uint64(value[0]))
	}
	if holder != nil {
		if rounded := holder.Round(value); rounded != nil {
			value = rounded
		}
	}
	number := decimal.Parse(value)
	return maphash.Bytes(seed, number.AppendCanonical(make([]byte, 0, 32)))
}
