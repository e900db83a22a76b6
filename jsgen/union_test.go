package jsgen_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type (
	Payment interface{ isPayment() }
	Card    struct {
		Number string `json:"number"`
	}
	Voucher struct {
		Points int `json:"points"`
	}
	Settle struct {
		webmcp.Tool `name:"settle" description:"Settle the bill."`
		With        Payment `json:"with"`
	}
)

func (Card) isPayment()    {}
func (Voucher) isPayment() {}

func TestTypeScriptNarrowsAUnionByItsTag(t *testing.T) {
	r := webmcp.New(webmcp.WithTypes(schema.Union("kind", map[string]Payment{"card": Card{}, "voucher": Voucher{}})))
	webmcp.Handle(r, same[Settle])
	dir := generateInto(t, r.Manifest())
	calls, _ := os.ReadFile("testdata/union.ts")
	equal(t, os.WriteFile(filepath.Join(dir, "union.ts"), calls, 0o644), nil)
	equal(t, run(t, dir, npm(t, ".bin/tsc"), "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "--types", "", "union.ts"), "")
}
