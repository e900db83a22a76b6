package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/gowebmcp/sdk/schema"
	"github.com/invopop/jsonschema"
)

type Status string

func (Status) Enum() []Status { return []Status{"todo", "in_progress", "done"} }

// Level is an integer that travels as text.
type Level int

func (Level) Enum() []Level                  { return []Level{0, 1} }
func (l Level) MarshalText() ([]byte, error) { return []byte([]string{"low", "high"}[l]), nil }
func (l *Level) UnmarshalText(b []byte) error {
	*l = map[string]Level{"high": 1}[string(b)]
	return nil
}

// Decimal has both JSON and text methods, and writes a string.
type Decimal struct{ digits string }

func (d Decimal) MarshalJSON() ([]byte, error)  { return json.Marshal(d.digits) }
func (d *Decimal) UnmarshalJSON(b []byte) error { return json.Unmarshal(b, &d.digits) }
func (d Decimal) MarshalText() ([]byte, error)  { return []byte(d.digits), nil }
func (d *Decimal) UnmarshalText(b []byte) error { d.digits = string(b); return nil }

type Opaque struct{ N int }

func (*Opaque) UnmarshalJSON([]byte) error { return nil }

type Slug string

func (Slug) JSONSchema() *jsonschema.Schema { return slugSchema }

var slugSchema = &jsonschema.Schema{Type: "string", Description: "A slug."}

type Note string

func (*Note) JSONSchemaExtend(s *jsonschema.Schema) { s.Description = "A note." }

type Liar int

func (Liar) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Type: "string"} }

type Remote string

func (Remote) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Ref: "file:///schema.json"} }

type Tree struct {
	Name string `json:"name"`
	Kids []Tree `json:"kids,omitempty"`
}

type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func (s Span) Validate() error {
	var errs []error
	if s.To < s.From {
		errs = append(errs, schema.Fault{Path: "to", Message: "must not be before from"})
	}
	if s.From < 0 {
		errs = append(errs, errors.New("starts too early"))
	}
	return errors.Join(errs...)
}

type Login struct {
	PIN string `json:"pin" secret:"true" jsonschema:"pattern=^[0-9]{4}$"`
}

func (l Login) Validate() error {
	if l.PIN == "1234" {
		return fmt.Errorf("%s is too common", l.PIN)
	}
	return nil
}

type Item struct {
	Qty  int    `json:"qty" jsonschema:"minimum=1,maximum=5"`
	Unit string `json:"unit,omitempty" jsonschema:"default=each"`
}

// Sink has a field of every kind, all optional.
type Sink struct {
	Int    int                     `json:"int,omitempty"`
	Small  uint8                   `json:"small,omitempty"`
	ID     int64                   `json:"id,omitempty,string"`
	Float  float64                 `json:"float,omitempty"`
	Single float32                 `json:"single,omitempty"`
	Bool   bool                    `json:"bool,omitempty"`
	Text   string                  `json:"text,omitempty"`
	LogID  string                  `json:"logId,omitempty"`
	Status Status                  `json:"status,omitempty"`
	Level  Level                   `json:"level,omitempty"`
	Date   string                  `json:"date,omitempty" jsonschema:"format=date"`
	Email  string                  `json:"email,omitempty" jsonschema:"format=email"`
	When   time.Time               `json:"when,omitzero"`
	UUID   uuid.UUID               `json:"uuid,omitzero"`
	Addr   netip.Addr              `json:"addr,omitzero"`
	IP     net.IP                  `json:"ip,omitempty"`
	Bytes  []byte                  `json:"bytes,omitempty"`
	Number json.Number             `json:"number,omitempty"`
	Any    any                     `json:"any,omitempty"`
	Tags   []string                `json:"tags,omitempty" jsonschema:"maxItems=3"`
	Floats []float64               `json:"floats,omitempty" jsonschema:"maximum=10"`
	Unique [][]float64             `json:"unique,omitempty" jsonschema:"uniqueItems"`
	Items  []Item                  `json:"items,omitempty"`
	Item   *Item                   `json:"item,omitempty"`
	ByID   map[int8]Status         `json:"byId,omitempty"`
	Tree   *Tree                   `json:"tree,omitempty"`
	Spans  []Span                  `json:"spans,omitempty"`
	Login  *Login                  `json:"login,omitempty"`
	Due    schema.Nullable[string] `json:"due,omitzero" jsonschema:"format=date"`
}

func input[T any](tb testing.TB, opts schema.Options) *schema.Input[T] {
	tb.Helper()
	in, err := schema.NewInput[T](opts)
	if err != nil {
		tb.Fatal(err)
	}
	return in
}

func wantContains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("got  %s\nwant it to contain %s", got, part)
		}
	}
}
