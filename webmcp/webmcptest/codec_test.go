package webmcptest_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestUnsetFieldsAreAbsent(t *testing.T) {
	type Paging struct {
		Limit int `json:"limit" jsonschema:"default=10"`
	}
	type List struct {
		webmcp.Tool `name:"list" description:"List."`
		Paging
		Due   schema.Nullable[string] `json:"due"`
		Inner []Paging                `json:"inner"`
		Count int                     `json:"count"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(_ context.Context, in List) (string, error) {
		return fmt.Sprint(in.Limit, in.Due.Present, in.Inner), nil
	})
	for want, in := range map[string]List{
		"10 false [{10} {2}]": {Inner: []Paging{{}, {2}}},
		"3 true []":           {Paging: Paging{3}, Due: schema.Nullable[string]{Present: true}},
	} {
		if got := webmcptest.Call[string](t, r, in); got != want {
			t.Errorf("the handler got %s; want %s", got, want)
		}
	}
}

type (
	Figure interface{ isFigure() }
	Circle struct {
		Radius int `json:"radius" jsonschema:"default=1"`
	}
	Drawing struct {
		Link   url.URL        `json:"link"`
		Figure Figure         `json:"figure"`
		Note   sql.NullString `json:"note"`
		Admin  bool           `json:"admin"`
	}
	Drawn struct{ Drawing }
	Draw  struct {
		webmcp.Tool `name:"draw" description:"Draw."`
		Drawing
	}
)

func (Circle) isFigure() {}

func (Drawn) Validate() error {
	return errors.New("a result is not an input, and must not be checked as one")
}

func TestCallFollowsTheRegistrysRules(t *testing.T) {
	r := webmcp.New(webmcp.WithTypes(schema.PlainNulls(), schema.Union("kind", map[string]Figure{"circle": Circle{}}), schema.Convert(
		func(u url.URL) (string, error) { return u.String(), nil },
		func(text string) (url.URL, error) { return url.URL{Path: text}, nil })))
	webmcp.Handle(r, func(_ context.Context, in Draw) (Drawn, error) {
		in.Admin = true
		return Drawn{in.Drawing}, nil
	}, webmcp.ForInput(schema.Omit("admin")), webmcp.ForResult(schema.Omit("admin")))
	want := Drawing{Link: url.URL{Path: "/a"}, Figure: Circle{}, Note: sql.NullString{String: "hi", Valid: true}}
	got := webmcptest.Call[Drawn](t, r, Draw{Drawing: want})
	want.Figure = Circle{1}
	if !reflect.DeepEqual(got.Drawing, want) {
		t.Errorf("got %+v; want %+v", got, want)
	}
	if part := webmcptest.Call[struct{ Link string }](t, r, Draw{Drawing: want}); part.Link != "/a" {
		t.Errorf("a type of the test's own got %+v", part)
	}
}

type logRecorder struct {
	testing.TB
	logged string
}

func (l *logRecorder) Logf(format string, args ...any) { l.logged += fmt.Sprintf(format, args...) }

func TestLargeResultsAndProgress(t *testing.T) {
	type Dump struct {
		webmcp.Tool `name:"dump" description:"Dump."`
		Size        int `json:"size"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, in Dump) ([]any, error) {
		webmcp.Progress(ctx, 1, 2, "half")
		return []any{strings.Repeat("é", in.Size), webmcp.File{Data: make([]byte, 50_000)}}, nil
	})
	for size, warns := range map[int]bool{14_000: false, 16_000: true} {
		var reports []webmcptest.Report
		log := &logRecorder{TB: t}
		webmcptest.Call[[]any](log, r, Dump{Size: size}, webmcptest.Progress(&reports))
		if strings.Contains(log.logged, "Chrome advises") != warns || fmt.Sprint(reports) != "[{dump 1 2 half}]" {
			t.Errorf("%d characters logged %q, and reported %v", size, log.logged, reports)
		}
	}
}

func TestCallUsesTheHandlersNames(t *testing.T) {
	type signUp struct {
		Name string `json:"name"`
		Role string `json:"role"`
		Pin  string `json:"pin" jsonschema:"writeOnly"`
	}
	type greeting struct {
		Text string `json:"text"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(_ context.Context, in signUp) (greeting, error) { return greeting{in.Name + in.Role + in.Pin}, nil }, webmcp.Named("sign_up", "Sign up."),
		webmcp.ForInput(schema.Rename("name", "who"), schema.Fixed("role", ", guest ")), webmcp.ForResult(schema.Rename("text", "message")))
	if got := webmcptest.Call[greeting](t, r, signUp{Name: "Ada", Pin: "12"}); got.Text != "Ada, guest 12" {
		t.Errorf("got %q", got.Text)
	}
}
