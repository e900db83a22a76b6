package tags_test

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// An Invoice is a row as sqlc writes it for pgx.
type Invoice struct {
	ID       pgtype.UUID        `json:"id"`
	Number   int64              `json:"number"`
	Memo     pgtype.Text        `json:"memo"`
	Lines    pgtype.Int2        `json:"lines"`
	Terms    pgtype.Int4        `json:"terms"`
	Customer pgtype.Int8        `json:"customer"`
	Rate     pgtype.Float8      `json:"rate"`
	Share    pgtype.Float4      `json:"share"`
	Paid     pgtype.Bool        `json:"paid"`
	Total    pgtype.Numeric     `json:"total"`
	Due      pgtype.Date        `json:"due"`
	Sent     pgtype.Timestamptz `json:"sent"`
	Printed  pgtype.Timestamp   `json:"printed"`
	Tags     []pgtype.Text      `json:"tags"`
}

// A Product is a gorm model.
type Product struct {
	gorm.Model
	Code     string              `gorm:"uniqueIndex" json:"code"`
	Price    decimal.Decimal     `json:"price"`
	Discount decimal.NullDecimal `json:"discount"`
	Maker    uuid.NullUUID       `json:"maker"`
}

type SaveInvoice struct {
	webmcp.Tool `name:"save" description:"Save an invoice."`
	Invoice
}

type AddProduct struct {
	webmcp.Tool `name:"add_product" description:"Add a product."`
	Product
}

// quietRegistry fails the test if anything is logged, such as a warning about a type.
func quietRegistry(t *testing.T, options ...webmcp.Option) *webmcp.Registry {
	var log bytes.Buffer
	t.Cleanup(func() {
		if log.Len() > 0 {
			t.Error(&log)
		}
	})
	return webmcp.New(append(options, webmcp.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))...)
}

// An exchange is an input, and a part of the result's JSON.
type exchange struct{ name, input, want string }

// wantExchanges calls the registry's first tool, and holds each result to the tool's output schema.
func wantExchanges(t *testing.T, r *webmcp.Registry, exchanges []exchange) {
	t.Helper()
	tool := r.Manifest().Tools[0]
	for _, e := range exchanges {
		t.Run(e.name, func(t *testing.T) {
			result := r.Call(t.Context(), webmcp.Call{Tool: tool.Name, Input: json.RawMessage(e.input)})
			got, _ := json.Marshal(result)
			if !strings.Contains(string(got), e.want) {
				t.Errorf("got  %s\nwant %s", got, e.want)
			}
			if result.Error == nil {
				wantValid(t, tool.OutputSchema, result.Data)
			}
		})
	}
}

func wantValid(t *testing.T, document, value []byte) {
	t.Helper()
	rules, err := schema.Compile(document, schema.Options{Strict: true})
	if err == nil {
		_, err = rules.Decode(value)
	}
	if err != nil {
		t.Errorf("%s breaks %s: %v", value, document, err)
	}
}

const id = "0b9c3f1e-6f0a-4c57-9d0e-2f5a8b7c6d41"

func TestARowOfSqlcAndPgx(t *testing.T) {
	r := quietRegistry(t)
	webmcp.Handle(r, func(_ context.Context, in SaveInvoice) (Invoice, error) { return in.Invoice, nil })

	const full = `{"id":"` + id + `","number":7,"memo":"Thanks","lines":2,"terms":30,"customer":9007199254740993,"rate":0.25,"share":0.5,` +
		`"paid":false,"total":19.99,"due":"2027-03-12","sent":"2027-03-12T09:30:00Z","printed":"2027-03-12T09:30:00","tags":["a",null]}`
	with := func(field string) string { return `{"number":7,"tags":[],` + field + `}` }
	wantValid(t, r.Manifest().Tools[0].InputSchema, []byte(full))
	wantExchanges(t, r, []exchange{
		{"every field", full, full},
		{"nulls", with(`"memo":null`), `{"id":null,"number":7,"memo":null,"lines":null,`},
		{"a repair", with(`"terms":"30","paid":"true"`), `"terms":30`},
		{"a long number", with(`"total":12345678901234567890.123456789`), `"total":12345678901234567890.123456789`},
		{"a number past its column", with(`"lines":40000`), `"path":"lines"`},
		{"a date that is none", with(`"due":"2027-02-30"`), `"path":"due"`},
		{"a zone that would be lost", with(`"printed":"2027-03-12T09:30:00+02:00"`), `"path":"printed"`},
		{"the wrapper's fields", with(`"memo":{"String":"a","Valid":true}`), `"path":"memo"`},
	})
}

func TestWhatOnlyADatabaseHoldsFitsTheResult(t *testing.T) {
	out, err := schema.NewOutput[Invoice]()
	if err != nil {
		t.Fatal(err)
	}
	written, err := out.Encode(Invoice{
		Total: pgtype.Numeric{NaN: true, Valid: true}, Due: pgtype.Date{InfinityModifier: pgtype.Infinity, Valid: true},
		Sent:    pgtype.Timestamptz{InfinityModifier: pgtype.NegativeInfinity, Valid: true},
		Printed: pgtype.Timestamp{Time: time.Date(2027, 3, 12, 9, 30, 0, 123456000, time.UTC), Valid: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	wantValid(t, out.Schema(), written)
}

func TestAGormModel(t *testing.T) {
	var got Product
	r := quietRegistry(t)
	webmcp.Handle(r, func(_ context.Context, in AddProduct) (Product, error) {
		got = in.Product
		return in.Product, nil
	}, webmcp.ForInput(schema.Omit("ID", "CreatedAt", "UpdatedAt", "DeletedAt")))

	wantExchanges(t, r, []exchange{
		{"the model's own fields", `{"code":"a","price":"1","ID":4}`, `"path":"ID"`},
		{"a decimal that is none", `{"code":"a","price":"cheap"}`, `"path":"price"`},
		{"a decimal of a billion digits", `{"code":"a","price":"1e999999999"}`, `"path":"price"`},
		{"nulls", `{"code":"a","price":"1"}`, `"DeletedAt":null,"code":"a","price":"1","discount":null,"maker":null}`},
		{"a decimal with no quotes", `{"code":"a","price":19.99,"discount":0.1000000000000000055,"maker":"` + id + `"}`, `"price":"19.99","discount":"0.1000000000000000055"`},
	})
	if want := (uuid.NullUUID{UUID: uuid.MustParse(id), Valid: true}); !reflect.DeepEqual(got.Maker, want) {
		t.Errorf("got %v; want %v", got.Maker, want)
	}

	deleted, _ := schema.NewOutput[gorm.Model]()
	written, _ := deleted.Encode(gorm.Model{DeletedAt: gorm.DeletedAt{Time: time.Now(), Valid: true}})
	wantValid(t, deleted.Schema(), written)
}
