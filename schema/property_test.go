package schema_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/gowebmcp/sdk/schema"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

type generator struct {
	*rand.Rand
	nils bool // whether pointers may be nil
}

var leaves = []any{
	false, "", 0, int8(0), int64(0), uint16(0), uint64(0), float32(0), 0.0,
	Status(""), Level(0), Decimal{}, Tree{}, Embedding{}, []byte(nil), [2]byte{}, time.Time{}, time.Duration(0),
	uuid.UUID{}, netip.Addr{}, json.Number(""), json.RawMessage(nil), schema.Nullable[Status]{}, map[string]any(nil),
}

func pick[T any](g generator, options ...T) T { return options[g.IntN(len(options))] }

func (g generator) structType(depth int) reflect.Type {
	fields := make([]reflect.StructField, 1+g.IntN(5))
	for i := range fields {
		t := g.anyType(depth)
		options := pick(g, "", "", ",omitempty", ",omitzero")
		if (t.Kind() == reflect.Int64 || t.Kind() == reflect.Bool || t.Kind() == reflect.Float64) && g.IntN(2) == 0 {
			options += ",string"
		}
		name := pick(g, "", fmt.Sprint("f", i), fmt.Sprint("first-name", i))
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: t, Tag: reflect.StructTag(`json:"` + name + options + `"`)}
	}
	return reflect.StructOf(fields)
}

func (g generator) anyType(depth int) reflect.Type {
	if depth == 0 || g.IntN(2) == 0 {
		return reflect.TypeOf(pick(g, leaves...))
	}
	switch g.IntN(5) {
	case 0:
		return reflect.PointerTo(g.anyType(depth - 1))
	case 1:
		return reflect.SliceOf(g.anyType(depth - 1))
	case 2:
		return reflect.ArrayOf(2, g.anyType(depth-1))
	case 3:
		return reflect.MapOf(reflect.TypeOf(pick[any](g, "", int8(0), uint64(0), Status(""), Level(0))), g.anyType(depth-1))
	}
	return g.structType(depth - 1)
}

func (g generator) fill(v reflect.Value, depth int) {
	var special any
	switch v.Interface().(type) {
	case Status:
		special = pick(g, Status("").Enum()...)
	case Level:
		special = Level(g.IntN(2))
	case Decimal:
		special = Decimal{"1.50"}
	case time.Time:
		special = time.Unix(g.Int64N(4e9), g.Int64N(1e9)).UTC()
	case netip.Addr:
		special = netip.AddrFrom4([4]byte{192, 0, 2, byte(g.IntN(256))})
	case json.Number:
		special = pick[json.Number](g, "1.10", "-7", "12345678901234567890")
	case json.RawMessage:
		special = json.RawMessage(pick(g, `{"a":[1]}`, `"5"`))
	case schema.Nullable[Status]:
		special = schema.Nullable[Status]{Present: true, Value: new(Status("done"))}
	}
	switch kind := v.Kind(); {
	case special != nil:
		v.Set(reflect.ValueOf(special))
	case kind == reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case kind == reflect.String:
		v.SetString(pick(g, "", "5", "true", "null", "[1]", "é \"<\n😀"))
	case v.CanInt():
		v.SetInt(int64(g.Uint64()) >> g.IntN(64))
	case v.CanUint():
		v.SetUint(g.Uint64() >> g.IntN(64))
	case v.CanFloat():
		v.SetFloat(pick(g, 0, 1, -2.5, 1e21, g.NormFloat64()))
	case kind == reflect.Interface:
		v.Set(reflect.ValueOf(pick[any](g, "x", 2.5, true, []any{nil, "1"})))
	case kind == reflect.Pointer && (!g.nils || g.IntN(3) > 0):
		v.Set(reflect.New(v.Type().Elem()))
		g.fill(v.Elem(), depth)
	case kind == reflect.Slice || kind == reflect.Array:
		if n := g.IntN(3); kind == reflect.Slice && n > 0 && depth < 5 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			g.fill(v.Index(i), depth+1)
		}
	case kind == reflect.Map && g.IntN(3) > 0:
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		g.fill(key, depth)
		g.fill(item, depth+1)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	case kind == reflect.Struct:
		for _, member := range v.Fields() {
			g.fill(member, depth)
		}
	}
}

// stock validates with santhosh as it comes, so that the passes around it cannot hide a wrong schema.
func stock(tb testing.TB, document []byte) func([]byte) error {
	tb.Helper()
	tree, _ := jsonschema.UnmarshalJSON(bytes.NewReader(document))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("memory:///s", tree); err != nil {
		tb.Fatal(err)
	}
	compiled := compiler.MustCompile("memory:///s")
	return func(data []byte) error {
		value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		return compiled.Validate(value)
	}
}

func TestSchemasAgreeWithTheCodec(t *testing.T) {
	for seed := range uint64(300) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		typ := g.structType(3)
		d, err := schema.NewDynamic(typ)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		validInput, validOutput := stock(t, d.InputSchema), stock(t, d.OutputSchema)
		for i := range 10 {
			g.nils = i%2 == 0
			value := reflect.New(typ)
			g.fill(value.Elem(), 0)
			written, err := d.Write(value.Interface())
			if err != nil || validOutput(written) != nil {
				t.Fatalf("seed %d: %s fails its output schema: %v %v", seed, written, err, validOutput(written))
			}
			if err := validInput(written); err != nil {
				if !g.nils {
					t.Fatalf("seed %d: %s has no nil pointer, yet fails its input schema: %v", seed, written, err)
				}
				continue
			}
			got, err := d.Read(written)
			if err != nil || len(got.Repairs) > 0 || !bytes.Equal(got.JSON, written) {
				t.Fatalf("seed %d: valid input %s became %s: %v %v", seed, written, got.JSON, got.Repairs, err)
			}
			if again, _ := d.Write(got.Value); !g.nils && !bytes.Equal(again, written) {
				t.Fatalf("seed %d: %s was decoded as %s", seed, written, again)
			}
		}
	}
}
