package jsgen_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

func TestThePersonIsNotAskedAgainAfterAWrite(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) {
		reserve := webmcp.NewRoute[struct{}, struct{}]("POST /reserve", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { s.total.Add(1) }))
		webmcp.Handle(s.registry, func(ctx context.Context, _ Claim) (bool, error) {
			_, _ = reserve.Call(ctx, struct{}{})
			return false, schema.Fault{Path: "code", Message: "is not the code that was sent"}
		})
	})
	result := s.open("").Start("claim", `{"trip":"Oslo"}`).Fill("code", "654321").Approve()
	contains(t, text(result), "Part of the work was done")
	equal(t, s.total.Load(), 1)
}
