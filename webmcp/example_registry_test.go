package webmcp_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

type AddTodo struct {
	webmcp.Tool `name:"add_todo" description:"Add an item to the list."`

	Title string `json:"title" description:"What to do."`
}

func addTodo(_ context.Context, in AddTodo) (string, error) { return "Added " + in.Title, nil }

func ExampleHandle() {
	r := webmcp.New()
	webmcp.Handle(r, addTodo)

	req := httptest.NewRequest("POST", "/webmcp/call/add_todo", strings.NewReader(`{"title":"Milk"}`))
	req.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	r.ServeHTTP(reply, req)
	fmt.Println(reply.Body)
	// Output: {"success":true,"data":"Added Milk"}
}

func ExampleNew() {
	userOf := func(req *http.Request) string { return req.Header.Get("X-Signed-In-User") }

	r := webmcp.New(
		webmcp.WithCaller(func(req *http.Request) webmcp.Caller { return webmcp.Caller{User: userOf(req)} }),
		webmcp.WithRateLimit(120, time.Minute),
		webmcp.WithTrace(webmcp.LogCalls(slog.Default())),
	)
	webmcp.Handle(r, addTodo, webmcp.Timeout(5*time.Second), webmcp.Authorize(func(ctx context.Context) error {
		if webmcp.CallFrom(ctx).Caller.User == "" {
			return webmcp.Errorf(webmcp.CodeUnauthenticated, "Ask the person to sign in.")
		}
		return nil
	}))

	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "add_todo"}).Error)
	// Output: UNAUTHENTICATED: Ask the person to sign in.
}

func ExampleWithMiddleware() {
	readOnlyMode := func(next webmcp.CallFunc) webmcp.CallFunc {
		return func(ctx context.Context, call webmcp.Call) webmcp.Result {
			if !call.Hints.ReadOnly {
				return webmcp.Result{Error: webmcp.Errorf(webmcp.CodeUnavailable, "The site is read-only for an hour.")}
			}
			return next(ctx, call)
		}
	}
	r := webmcp.New(webmcp.WithMiddleware(readOnlyMode))

	webmcp.Handle(r, addTodo)
	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "add_todo"}).Error)
	// Output: UNAVAILABLE: The site is read-only for an hour.
}

func ExampleWithErrorMapper() {
	r := webmcp.New(webmcp.WithErrorMapper(func(err error) *webmcp.Error {
		if errors.Is(err, sql.ErrNoRows) {
			return webmcp.Errorf(webmcp.CodeNotFound, "There is no such item. Call list_todos for the IDs.")
		}
		return nil
	}))

	webmcp.Handle(r, func(context.Context, AddTodo) (string, error) { return "", sql.ErrNoRows })
	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "add_todo", Input: []byte(`{"title":"Milk"}`)}).Error)
	// Output: NOT_FOUND: There is no such item. Call list_todos for the IDs.
}

func ExampleCodeOf() {
	err := fmt.Errorf("ordering: %w", webmcp.Errorf("OUT_OF_STOCK", "Only %d are left.", 2))
	fmt.Println(webmcp.CodeOf(err), webmcp.CodeOf(sql.ErrNoRows))
	// Output: OUT_OF_STOCK INTERNAL
}
