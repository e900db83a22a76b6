package shop

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestFromSearchToPayment(t *testing.T) {
	s, url, loseNextReply := openShop(t)
	page := webmcptest.Open(t, url)

	teas := webmcptest.Data[[]string](t, page.Call("search", `{"q":"a"}`))
	page.Wait(`location.search === "?q=a"`)
	page.Call("add_to_cart", `{"tea":"`+teas[0]+`"}`)
	page.OpenView("Kasse")
	page.Call("set_address", `{"city":"Bonn"}`)

	order := page.Start("place_order", "")
	says(t, order.Question(), "Bestellen?", "Assam nach Bonn, für 9 €", "Abbrechen")
	s.setPrice(11)
	says(t, order.Allow().Question(), "Das hat sich geändert.", "für 11 €")
	page.NewTab(url+"/adresse").Call("set_address", `{"city":"Köln"}`)
	says(t, order.Allow().Question(), "nach Köln")
	loseNextReply()
	number := webmcptest.Data[int](t, order.Approve())

	page.Wait(`location.href === "` + s.payments + `"`)
	if number != 1 || !slices.Equal(s.ordered(), []string{"Assam nach Köln, für 11 €"}) {
		t.Errorf("the orders are %q", s.ordered())
	}
}

func TestAPersonReadsAFaultInGerman(t *testing.T) {
	_, url, _ := openShop(t)
	page := webmcptest.Open(t, url+"/adresse")
	page.Eval(`document.forms[0].noValidate = true`)
	page.Type("[name=city]", "B\r")
	page.Wait(`document.querySelector("[role=alert]").textContent === "Bitte mindestens 2 Zeichen."`)
	page.Type("[name=city]", "Bonn\r")
	page.Wait(`location.pathname === "/bestellen"`)
}

func openShop(t *testing.T) (s *shop, url string, loseNextReply func()) {
	t.Parallel()
	provider := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(provider.Close)
	s = &shop{price: 9, carts: map[string]cart{}, payments: provider.URL + "/pay"}
	r := s.tools()
	bundle, err := jsgen.Generate(r.Manifest())
	if err != nil {
		t.Fatal(err)
	}
	r.SetBundle(bundle)
	var loses atomic.Bool
	handler := site(r)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if strings.HasSuffix(req.URL.Path, "/call/place_order") && loses.CompareAndSwap(true, false) {
			handler.ServeHTTP(httptest.NewRecorder(), req)
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		handler.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	return s, server.URL, func() { loses.Store(true) }
}

func (s *shop) setPrice(price int) {
	s.Lock()
	defer s.Unlock()
	s.price = price
}

func (s *shop) ordered() []string {
	s.Lock()
	defer s.Unlock()
	return s.orders
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("the dialog says %q; want %q in it", text, part)
		}
	}
}
