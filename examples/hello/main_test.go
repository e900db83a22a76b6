package main

import (
	"testing"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestGreet(t *testing.T) {
	webmcptest.CheckBundle(t, tools(), "web/webmcp")
	if got := webmcptest.Call[Greeting](t, tools(), Greet{Name: "Ada"}); got.Text != "Hello, Ada!" {
		t.Errorf("got %q", got.Text)
	}
}
