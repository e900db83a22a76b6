package webmcp_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

func TestErrors(t *testing.T) {
	var log logBuffer
	var fail func() error
	r := webmcp.New(webmcp.WithLogger(log.logger()), webmcp.WithErrorMapper(func(err error) *webmcp.Error {
		if errors.Is(err, fs.ErrNotExist) {
			return webmcp.Errorf(webmcp.CodeNotFound, "No such thing.")
		}
		return nil
	}))
	webmcp.Handle(r, func(context.Context, Look) (int, error) { return 0, fail() })

	fail = func() error { return fmt.Errorf("private: %w", webmcp.Errorf("TOO_EARLY", "Wait %d.", 3)) }
	equal(t, post(r, "/call/look", "").Body.String(), `{"success":false,"error":{"code":"TOO_EARLY","message":"Wait 3."}}`)
	post(r, "/call/look", "").want(t, 422, "TOO_EARLY")
	fail = func() error { return &webmcp.Error{Code: "PAY", Status: 402} }
	post(r, "/call/look", "").want(t, 402, "PAY")
	fail = func() error { return schema.Fault{Path: "title", Message: "is taken"} }
	post(r, "/call/look", "").want(t, 400, "INVALID_INPUT", `"faults":[{"path":"title","message":"is taken"}]`)
	fail = func() error { return fmt.Errorf("private: %w", fs.ErrNotExist) }
	post(r, "/call/look", "").want(t, 404, "NOT_FOUND")

	fail = func() error { return (*webmcp.Error)(nil) }
	post(r, "/call/look", "").want(t, 200, "")

	for _, fail = range []func() error{
		func() error { return errors.New("private") },
		func() error { panic("private") },
		func() error { return fmt.Errorf("private: %w", context.Canceled) },
	} {
		got := post(r, "/call/look", "")
		got.want(t, 500, "INTERNAL")
		equal(t, strings.Contains(got.Body.String(), "private"), false)
		contains(t, log.String(), `"id":"`+got.Error.ID, "private")
	}
}

func TestMiddleware(t *testing.T) {
	var order []string
	mark := func(name string) webmcp.Middleware {
		return func(next webmcp.CallFunc) webmcp.CallFunc {
			return func(ctx context.Context, call webmcp.Call) webmcp.Result {
				order = append(order, name)
				switch string(call.Input) {
				case "panic":
					panic("in middleware")
				case "swap":
					call.Input = []byte(`{"n":500}`)
				}
				return next(ctx, call)
			}
		}
	}
	r, _ := newCounter(quiet, webmcp.WithMiddleware(mark("a"), mark("b")), webmcp.WithMiddleware(mark("c")))
	post(r, "/call/add", `{"n":1}`).want(t, 200, "")
	equal(t, strings.Join(order, ""), "abc")
	post(r, "/call/add", `panic`).want(t, 500, "INTERNAL")
	post(r, "/call/add", `swap`).want(t, 400, "INVALID_INPUT", "maximum")
}

func adminsOnly(ctx context.Context) error {
	switch webmcp.CallFrom(ctx).Caller.User {
	case "":
		return webmcp.Errorf(webmcp.CodeUnauthenticated, "Sign in.")
	case "admin":
		return nil
	}
	return webmcp.Errorf(webmcp.CodeForbidden, "Admins only.")
}

func TestAuthorizeComesBeforeValidation(t *testing.T) {
	r, c := webmcp.New(byHeader), &counter{}
	webmcp.Handle(r, c.add, webmcp.Authorize(adminsOnly))
	post(r, "/call/add", `{"n":999}`).want(t, 401, "UNAUTHENTICATED")
	post(r, "/call/add", `{`, "User", "ada", "Content-Type", "text/plain").want(t, 403, "FORBIDDEN")
	equal(t, r.Call(t.Context(), webmcp.Call{Tool: "add", Input: []byte(`{"n":1}`)}).Error.Code, "UNAUTHENTICATED")
	equal(t, c.runs.Load(), 0)
	post(r, "/call/add", `{"n":1}`, "User", "admin").want(t, 200, "")
}

func sleep(ctx context.Context, d time.Duration) (string, error) {
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(d):
		return "done", nil
	}
}

func TestOnlyReadsAreCancelled(t *testing.T) {
	for _, timeout := range []time.Duration{0, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			r := webmcp.New()
			webmcp.Handle(r, func(ctx context.Context, _ Look) (string, error) { return sleep(ctx, time.Minute) }, webmcp.Timeout(timeout))
			webmcp.Handle(r, func(ctx context.Context, _ Add) (string, error) { return sleep(ctx, time.Minute) }, webmcp.Timeout(timeout))
			leaving := func(path, body string) reply {
				ctx, cancel := context.WithCancel(t.Context())
				time.AfterFunc(time.Second, cancel)
				return serve(r, request("POST", path, body).WithContext(ctx))
			}
			leaving("/call/look", "").want(t, 499, "CANCELLED")
			leaving("/call/add", `{"n":1}`).want(t, 200, "", "done")
		})
	}
}

func TestTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, c := webmcp.New(), &counter{}
		webmcp.Handle(r, func(ctx context.Context, _ Look) (string, error) { return sleep(ctx, time.Minute) }, webmcp.Timeout(time.Second))
		webmcp.Handle(r, func(ctx context.Context, in Add) (Total, error) {
			time.Sleep(time.Minute) // ignores its context
			return c.add(ctx, in)
		}, webmcp.Timeout(time.Second))
		post(r, "/call/look", "").want(t, 504, "TIMEOUT")
		post(r, "/call/add", `{"n":1}`, key, "k").want(t, 504, "TIMEOUT", "may still have taken effect")
		post(r, "/call/add", `{"n":1}`, key, "k").want(t, 504, "TIMEOUT")
		time.Sleep(2 * time.Minute)
		post(r, "/call/add", `{"n":1}`, key, "k").want(t, 200, "", `"total":1`)
		equal(t, c.runs.Load(), 1)
	})
}

func TestUnsendableResult(t *testing.T) {
	var result any
	r := webmcp.New(quiet, webmcp.WithLimits(webmcp.Limits{MaxResultBytes: 10}))
	webmcp.Handle(r, func(context.Context, Look) (any, error) { return result, nil })
	webmcp.Handle(r, func(context.Context, Add) (any, error) { return result, nil })
	result = math.NaN()
	post(r, "/call/look", "").want(t, 500, "INTERNAL")
	post(r, "/call/add", `{"n":1}`).want(t, 200, "", `"success":true,"data":null`, "was done")
	result = "far too long a result"
	post(r, "/call/look", "").want(t, 500, "RESULT_TOO_LARGE", "10 bytes")
	post(r, "/call/add", `{"n":1}`).want(t, 200, "", `"success":true,"data":null`, "was done")
}

func TestRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := newCounter(byHeader, webmcp.WithRateLimit(2, time.Minute))
		as := func(user string, headers ...string) reply {
			return post(r, "/call/add", `{"n":1}`, append(headers, "User", user)...)
		}
		as("ada", key, "first").want(t, 200, "")
		as("ada").want(t, 200, "")
		got := as("ada", key, "second")
		got.want(t, 429, "RATE_LIMITED", `"retryAfterSeconds":30`)
		equal(t, got.Header().Get("Retry-After"), "30")
		as("ada", key, "first").want(t, 200, "", `"total":1`)
		as("bob").want(t, 200, "")
		time.Sleep(30 * time.Second)
		as("ada", key, "second").want(t, 200, "")

		for _, each := range []struct {
			addr   string
			status int
		}{{"[2001:db8::1]:1", 200}, {"[2001:db8::2]:2", 200}, {"2001:db8::3", 429}, {"192.0.2.1:1", 200}} {
			req := request("POST", "/call/add", `{"n":1}`)
			req.RemoteAddr = each.addr
			equal(t, serve(r, req).Code, each.status)
		}
	})
}
