package main

import (
	"net/http/httptest"
	"testing"

	"github.com/gowebmcp/sdk/examples/internal/limitedhost"
)

func TestWinInAHostWithLimits(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(newServer(""))
	t.Cleanup(server.Close)
	page := limitedhost.Open(t, server.URL, reducedMotion)
	for _, move := range walkthrough {
		if result := page.Call(move[0], move[1]); result.Error != nil {
			t.Fatalf("%s: %v", move[0], result.Error)
		}
	}
	shows(page.Page, "The agent opened the exit")
	contains(t, page.Eval(`[host.off, host.changes]`), `["",1]`)
	quiet(t, page.Page)
}
