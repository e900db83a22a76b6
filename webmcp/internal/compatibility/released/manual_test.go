package docs

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// This file is the Go code that the manual quotes.

var web embed.FS

type AddTodo struct {
	webmcp.Tool `name:"add_todo" description:"Add an item to the signed-in user's list." scope:"list"`

	Title string `json:"title" description:"What to do, in a few words." jsonschema:"minLength=1,maxLength=200"`
	Due   string `json:"due,omitempty" description:"The day it is due." jsonschema:"format=date"`
}

type Rename struct {
	webmcp.Tool `name:"rename" description:"Rename the open item." scope:"item"`

	TodoID int    `json:"todoId" from:"scope"`
	Title  string `json:"title"`
}

type Subscribe struct {
	webmcp.Tool `name:"subscribe" description:"Subscribe to the newsletter." form:"auto"`

	Email  string `json:"email" description:"Where to send it." jsonschema:"format=email"`
	Weekly bool   `json:"weekly" description:"One mail a week."`
}

type Highlight struct {
	webmcp.Tool `name:"highlight" description:"Highlight a row."`

	Row int `json:"row"`
}

type Todo struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
}

type Store struct{}

func (*Store) AddTodo(_ context.Context, in AddTodo) (Todo, error) { return Todo{7, in.Title}, nil }

func rename(context.Context, Rename) (Todo, error) { return Todo{}, sql.ErrNoRows }

func Tools(s *Store) *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, s.AddTodo)
	r.SetBundle(web)
	return r
}

// everything has all the tools that the manual's TypeScript and HTML use.
func everything() *webmcp.Registry {
	r := Tools(nil)
	webmcp.Handle(r, rename)
	webmcp.Handle(r, func(_ context.Context, in Subscribe) (bool, error) { return in.Weekly, nil })
	webmcp.HandlePage[Highlight, bool](r)
	return r
}

func show(r *webmcp.Registry, tool, input string) {
	text, _ := r.Call(context.Background(), webmcp.Call{Tool: tool, Input: []byte(input)}).MarshalJSON()
	fmt.Println(string(text))
}

func readOnlyMode(next webmcp.CallFunc) webmcp.CallFunc {
	return func(ctx context.Context, call webmcp.Call) webmcp.Result {
		if !call.Hints.ReadOnly {
			return webmcp.Result{Error: webmcp.Errorf(webmcp.CodeUnavailable, "The site is read-only for an hour.")}
		}
		return next(ctx, call)
	}
}

func Example_middleware() {
	r := webmcp.New(webmcp.WithMiddleware(readOnlyMode))
	webmcp.Handle(r, rename)
	show(r, "rename", `{}`)
	// Output: {"success":false,"error":{"code":"UNAVAILABLE","message":"The site is read-only for an hour."}}
}

func Example_runTime() {
	r := webmcp.New()
	err := webmcp.HandleJSON(r, webmcp.Definition{
		Name:        "survey",
		Description: "Answer the survey.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"stars":{"type":"integer","maximum":5}}}`),
	}, func(_ context.Context, input json.RawMessage) (any, error) { return input, nil })
	if err != nil {
		log.Fatal(err)
	}
	files, err := jsgen.Generate(r.Manifest())
	if err != nil {
		log.Fatal(err)
	}
	r.SetBundle(files)
	show(r, "survey", `{"stars":"4"}`)
	// Output: {"success":true,"data":{"stars":4}}
}

func Example_errorMapper() {
	r := webmcp.New(webmcp.WithErrorMapper(func(err error) *webmcp.Error {
		if errors.Is(err, sql.ErrNoRows) {
			return webmcp.Errorf(webmcp.CodeNotFound, "There is no such item. Call list_todos for the IDs.")
		}
		return nil
	}))
	webmcp.Handle(r, rename)
	show(r, "rename", `{"todoId":1,"title":"x"}`)
	// Output: {"success":false,"error":{"code":"NOT_FOUND","message":"There is no such item. Call list_todos for the IDs."}}
}

func Example_authorisation() {
	s, userOf := &Store{}, (*http.Request).UserAgent
	r := webmcp.New(
		webmcp.WithCaller(func(req *http.Request) webmcp.Caller { return webmcp.Caller{User: userOf(req)} }),
		webmcp.WithRateLimit(120, time.Minute),
		webmcp.WithTrace(webmcp.LogTrace(slog.Default())),
	)
	webmcp.Handle(r, s.AddTodo, webmcp.Timeout(5*time.Second), webmcp.Authorize(func(ctx context.Context) error {
		if webmcp.CallFrom(ctx).Caller.User == "" {
			return webmcp.Errorf(webmcp.CodeUnauthenticated, "Ask the person to sign in.")
		}
		return nil
	}))
	show(r, "add_todo", `{}`)
	// Output: {"success":false,"error":{"code":"UNAUTHENTICATED","message":"Ask the person to sign in."}}
}

func Example_form() {
	r, mux := everything(), http.NewServeMux()
	mux.Handle("POST /subscribe", r.FormHandler("subscribe", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		if result.Error != nil {
			http.Error(w, result.Error.Message, result.Status())
			return
		}
		http.Redirect(w, req, "/thanks", http.StatusSeeOther)
	}))
	req, reply := httptest.NewRequest("POST", "/subscribe", strings.NewReader("email=a@example.com")), httptest.NewRecorder()
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	mux.ServeHTTP(reply, req)
	fmt.Println(reply.Code, reply.Header().Get("Location"))
	// Output: 303 /thanks
}

type Priority string

type Trip struct {
	Leave    time.Time `json:"leave"`
	Return   time.Time `json:"return"`
	Priority Priority  `json:"priority"`
}

func (Priority) Enum() []Priority { return []Priority{"low", "high"} }

func (t Trip) Validate() error {
	if t.Return.Before(t.Leave) {
		return schema.Fault{Path: "return", Message: "must not be before leave"}
	}
	return nil
}

func Example_methods() {
	trips, _ := schema.NewInput[Trip](schema.Options{})
	_, err := trips.Decode([]byte(`{"leave":"2027-03-12T09:00:00Z","return":"2027-03-11T09:00:00Z","priority":"LOW"}`))
	fmt.Println(err)
	// Output: return: must not be before leave
}
