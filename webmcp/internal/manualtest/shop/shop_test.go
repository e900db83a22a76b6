package shop

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"sync"

	"github.com/gowebmcp/sdk/webmcp"
)

type Search struct {
	webmcp.Tool `name:"search" description:"Find teas." hints:"readonly" scope:"catalogue" form:"auto"`

	Q string `json:"q" description:"A part of a name."`
}

type AddToCart struct {
	webmcp.Tool `name:"add_to_cart" description:"Put a tea in the cart."`

	Tea string `json:"tea" description:"Its name." jsonschema:"enum=Assam,enum=Sencha"`
}

type SetAddress struct {
	webmcp.Tool `name:"set_address" description:"Say where the order goes." scope:"address" form:"auto"`

	City string `json:"city" description:"The city." jsonschema:"minLength=2"`
}

type PlaceOrder struct {
	webmcp.Tool `name:"place_order" title:"Order" description:"Order what is in the cart." scope:"summary"`
}

type cart struct{ tea, city string }

type shop struct {
	sync.Mutex
	price    int
	carts    map[string]cart // by session
	orders   []string
	payments string // the provider's address
}

func guest(req *http.Request) webmcp.Caller {
	cookie, err := req.Cookie("guest")
	if err != nil {
		return webmcp.Caller{}
	}
	return webmcp.Caller{Session: cookie.Value}
}

func (s *shop) tools() *webmcp.Registry {
	r := webmcp.New(webmcp.WithCaller(guest))
	webmcp.Handle(r, s.search)
	webmcp.Handle(r, s.addToCart)
	webmcp.Handle(r, s.setAddress)
	webmcp.Handle(r, s.placeOrder, webmcp.ConfirmWith(s.askAboutOrder))
	return r
}

func (s *shop) setAddress(ctx context.Context, in SetAddress) (bool, error) {
	s.change(ctx, func(c *cart) { c.city = in.City })
	return true, webmcp.Navigate(ctx, "/bestellen")
}

func (s *shop) askAboutOrder(ctx context.Context, _ PlaceOrder) (*webmcp.Question, error) {
	s.Lock()
	defer s.Unlock()
	terms := s.terms(ctx)
	return &webmcp.Question{Text: terms, Allow: "Zahlungspflichtig bestellen", State: terms}, nil
}

func (s *shop) placeOrder(ctx context.Context, _ PlaceOrder) (int, error) {
	s.Lock()
	defer s.Unlock()
	if approved := webmcp.CallFrom(ctx).Approved; approved != nil && approved.State != s.terms(ctx) {
		return 0, webmcp.Errorf(webmcp.CodeConflict, "The cart has just changed. Order again.")
	}
	s.orders = append(s.orders, s.terms(ctx))
	return len(s.orders), webmcp.Navigate(ctx, s.payments)
}

func (s *shop) terms(ctx context.Context) string {
	c := s.carts[webmcp.CallFrom(ctx).Caller.Session]
	return fmt.Sprintf("%s nach %s, für %d €", c.tea, c.city, s.price)
}

func (s *shop) search(context.Context, Search) ([]string, error) {
	return []string{"Assam", "Sencha"}, nil
}

func (s *shop) addToCart(ctx context.Context, in AddToCart) (bool, error) {
	s.change(ctx, func(c *cart) { c.tea = in.Tea })
	return true, nil
}

func (s *shop) change(ctx context.Context, edit func(*cart)) {
	s.Lock()
	defer s.Unlock()
	session := webmcp.CallFrom(ctx).Caller.Session
	c := s.carts[session]
	edit(&c)
	s.carts[session] = c
}

func inGerman(failure *webmcp.Error) string {
	for _, fault := range failure.Faults {
		if fault.Keyword == "minLength" {
			return "Bitte mindestens " + fault.Limit + " Zeichen."
		}
	}
	return "Das hat nicht geklappt."
}

//go:embed shop.tmpl
var markup string

func site(r *webmcp.Registry) http.Handler {
	page := template.Must(template.New("").Funcs(r.FuncMap()).Parse(markup))
	show := func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		if guest(req).Session == "" {
			http.SetCookie(w, &http.Cookie{Name: "guest", Value: rand.Text(), Path: "/", HttpOnly: true})
		}
		data := map[string]string{"Path": req.URL.Path}
		if result.Error != nil {
			data["Fault"] = inGerman(result.Error)
		}
		_ = page.Execute(w, data)
	}
	mux := http.NewServeMux()
	mux.Handle("/webmcp/", r)
	mux.Handle("POST /adresse", r.FormHandler("set_address", show))
	mux.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) { show(w, req, webmcp.Result{}) })
	return webmcp.PageHeaders(mux)
}
