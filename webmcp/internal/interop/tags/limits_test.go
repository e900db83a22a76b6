package tags_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"

	"github.com/gowebmcp/sdk/schema"
)

func TestDecimalsAreBoundedAndTimestampsCompleted(t *testing.T) {
	type sale struct {
		Price    *decimal.Decimal    `json:"price"`
		Discount decimal.NullDecimal `json:"discount"`
		At       pgtype.Timestamp    `json:"at"`
	}
	in, err := schema.NewInput[sale](schema.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, sent := range []string{`{"price":"` + strings.Repeat("9", 101) + `"}`, `{"discount":"1e9999"}`} {
		if _, err := in.Decode([]byte(sent)); err == nil || !strings.Contains(err.Error(), "limit of") {
			t.Errorf("%s gave %v; want it refused by a limit", sent, err)
		}
	}
	got, err := in.Decode([]byte(`{"at":"2027-03-12T09:30"}`))
	if err != nil || got.Value.At.Time.Minute() != 30 {
		t.Errorf("a datetime-local control's value gave %v, %v", got.Value.At, err)
	}
}
