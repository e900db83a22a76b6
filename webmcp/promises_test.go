package webmcp_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// A promise is something that docs/security.md, never-twice.md, scaling.md or forms.md says of every call.
type promise struct {
	name        string
	options     []webmcp.Option
	toolOptions []webmcp.ToolOption
	// except names the entry points to which it cannot apply.
	except []string
	check  func(*testing.T, *site)
}

func TestPromisesHoldAtEveryEntryPoint(t *testing.T) {
	for _, p := range slices.Concat(securityPromises, repeatPromises, limitPromises) {
		for _, from := range entryPoints {
			if slices.Contains(p.except, from.name) {
				continue
			}
			t.Run(p.name+"/"+from.name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { p.check(t, newSite(from, p.options, p.toolOptions)) })
			})
		}
	}
}

// expect checks the result's JSON for each part, and how often the handler has run in all.
func (s *site) expect(t *testing.T, result webmcp.Result, runs int64, parts ...string) {
	t.Helper()
	text, _ := result.MarshalJSON()
	contains(t, string(text), parts...)
	if got := s.runs.Load(); got != runs {
		t.Errorf("the handler has run %d times; want %d", got, runs)
	}
}

func lacks(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%.2000s\nhas %s", text, part)
	}
}

var (
	one      = fields{"n": 1}
	tooLarge = fields{"n": 999}
	keyed    = attempt{input: one, key: "k"}
)

const firstResult = `{"success":true,"data":1}`

var securityPromises = []promise{
	{name: "a handler gets only input that passed its schema", check: func(t *testing.T, s *site) {
		s.expect(t, s.call(attempt{input: tooLarge}), 0, "INVALID_INPUT", `"path":"n"`)
		s.expect(t, s.call(attempt{input: fields{"n": 1, "deadline": 1}}), 0, "INVALID_INPUT", "has passed")
		s.expect(t, s.call(attempt{input: one}), 1, firstResult)
	}},
	{name: "unknown keys can be dropped", options: []webmcp.Option{webmcp.WithDropUnknownKeys()}, check: func(t *testing.T, s *site) {
		s.expect(t, s.call(attempt{input: fields{"n": 1, "callId": "a"}, key: "k"}), 1, firstResult)
		s.expect(t, s.call(attempt{input: fields{"n": 1, "callId": "b"}, key: "k"}), 1, firstResult)
		s.expect(t, s.call(attempt{input: fields{"n": 999, "callId": "c"}}), 1, "INVALID_INPUT")
	}},
	{name: "authorisation comes first", toolOptions: []webmcp.ToolOption{webmcp.Authorize(adminsOnly)}, check: func(t *testing.T, s *site) {
		s.expect(t, s.call(attempt{input: tooLarge}), 0, "UNAUTHENTICATED")
		s.expect(t, s.call(attempt{input: one, user: "ada"}), 0, "FORBIDDEN")
		s.expect(t, s.call(attempt{input: one, user: "admin"}), 1, firstResult)
	}},
	{name: "a replay is authorised again", toolOptions: []webmcp.ToolOption{webmcp.Authorize(untilTheYear2001)}, check: func(t *testing.T, s *site) {
		time.Sleep(time.Until(year2001) - time.Minute)
		s.expect(t, s.call(keyed), 1, firstResult)
		time.Sleep(2 * time.Minute)
		s.expect(t, s.call(keyed), 1, "FORBIDDEN")
	}},
	{name: "another origin is refused", except: []string{viaGo}, check: func(t *testing.T, s *site) {
		s.expect(t, s.call(attempt{input: one, crossSite: true}), 0, "FORBIDDEN")
	}},
	{name: "an unexpected error or a panic is only an ID", check: func(t *testing.T, s *site) {
		for i, fail := range []func() error{func() error { return errors.New("private") }, func() error { panic("private") }} {
			s.act = func(context.Context, Act) (any, error) { return nil, fail() }
			got := s.call(attempt{input: one})
			s.expect(t, got, int64(i+1), "INTERNAL")
			lacks(t, got.Error.Message, "private")
			contains(t, s.log.String(), `"id":"`+got.Error.ID, "private")
		}
	}},
	// A route answers with text, which has no faults.
	{name: "a handler's faults are all listed", except: []string{viaRoute}, check: func(t *testing.T, s *site) {
		a, b := schema.Fault{Path: "n", Message: "is taken"}, schema.Fault{Path: "email", Message: "is too"}
		for i, err := range []error{errors.Join(a, b), fmt.Errorf("saving: %w", errors.Join(&a, &b)), &schema.Error{Faults: []schema.Fault{a, b}}} {
			s.act = func(context.Context, Act) (any, error) { return nil, err }
			s.expect(t, s.call(attempt{input: one}), int64(i+1), "INVALID_INPUT", `[{"path":"n","message":"is taken"},{"path":"email","message":"is too"}]`)
		}
	}},
	{name: "a secret is in no message or log", check: func(t *testing.T, s *site) {
		const password = `hunter"2`
		misplaced := s.call(attempt{input: fields{"n": 1, "password": password, "email": password}})
		s.act = func(_ context.Context, in Act) (any, error) {
			return nil, webmcp.Errorf(webmcp.CodeConflict, "%q is taken", in.Password)
		}
		quoted := s.call(attempt{input: fields{"n": 1, "password": password}})
		s.act = func(_ context.Context, in Act) (any, error) { return nil, fmt.Errorf("saving %+v", in) }
		s.call(attempt{input: fields{"n": 1, "password": password}})
		s.expect(t, misplaced, 2, "INVALID_INPUT", "email")
		s.expect(t, quoted, 2, "is taken")
		lacks(t, fmt.Sprint(*misplaced.Error, *quoted.Error, &s.log), "hunter")
		contains(t, s.log.String(), "saving")
	}},
	{name: "each call is traced once", options: []webmcp.Option{logTraces}, check: func(t *testing.T, s *site) {
		var traces logBuffer
		ctx := context.WithValue(t.Context(), traceLogKey{}, &traces)
		s.call(attempt{input: fields{"n": 1, "password": "hunter2"}, user: "ada", ctx: ctx})
		s.call(attempt{input: fields{"n": 999, "password": "hunter2"}, user: "ada", ctx: ctx})
		equal(t, strings.Count(traces.String(), `"tool":"act"`), 2)
		contains(t, traces.String(), `"user":"ada"`, `"password":"[secret]"`, "INVALID_INPUT")
		lacks(t, traces.String(), "hunter2")
	}},
}

// A synctest bubble's clock starts a year earlier.
var year2001 = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

func untilTheYear2001(context.Context) error {
	if time.Now().After(year2001) {
		return webmcp.Errorf(webmcp.CodeForbidden, "The membership has ended.")
	}
	return nil
}

type traceLogKey struct{}

// logTraces logs each trace to the buffer in its call's context.
var logTraces = webmcp.WithTrace(func(ctx context.Context, trace webmcp.Trace) {
	webmcp.LogTrace(ctx.Value(traceLogKey{}).(*logBuffer).logger())(ctx, trace)
})

// takes makes the handler take that long, whatever becomes of its context.
func (s *site) takes(d time.Duration) {
	act := s.act
	s.act = func(ctx context.Context, in Act) (any, error) {
		time.Sleep(d)
		return act(ctx, in)
	}
}

var repeatPromises = []promise{
	{name: "a repeat gets the first result, even while that runs", check: func(t *testing.T, s *site) {
		s.takes(time.Minute)
		var clients sync.WaitGroup
		for range 5 {
			clients.Go(func() { s.expect(t, s.call(keyed), 1, firstResult) })
		}
		clients.Wait()
		s.expect(t, s.call(keyed), 1, firstResult)
	}},
	{name: "a repeat gets the first failure", check: func(t *testing.T, s *site) {
		s.act = func(context.Context, Act) (any, error) { return nil, webmcp.Errorf(webmcp.CodeConflict, "Sold out.") }
		s.expect(t, s.call(keyed), 1, "CONFLICT", "Sold out.")
		s.expect(t, s.call(keyed), 1, "CONFLICT", "Sold out.")
	}},
	{name: "a repeat gets the first result once its input is no longer valid", check: func(t *testing.T, s *site) {
		input := fields{"n": 1, "deadline": time.Now().Unix() + 10}
		s.expect(t, s.call(attempt{input: input, key: "k"}), 1, firstResult)
		time.Sleep(time.Minute)
		s.expect(t, s.call(attempt{input: input, key: "k"}), 1, firstResult)
		s.expect(t, s.call(attempt{input: input, key: "new"}), 1, "has passed")
	}},
	// A person's second click on a form takes the place of the first, whose reply their browser drops.
	{name: "a replay sets no cookies", except: []string{viaPerson}, check: func(t *testing.T, s *site) {
		s.act = func(ctx context.Context, _ Act) (any, error) {
			webmcp.SetCookie(ctx, &http.Cookie{Name: "session", Value: "new"})
			return nil, nil
		}
		equal(t, len(s.call(keyed).Cookies), 1)
		equal(t, len(s.call(keyed).Cookies), 0)
	}},
	// A form that a person has edited is a new call.
	{name: "a key serves one input", except: []string{viaPerson}, check: func(t *testing.T, s *site) {
		s.call(keyed)
		s.expect(t, s.call(attempt{input: fields{"n": 2}, key: "k"}), 1, "IDEMPOTENCY_KEY_REUSED")
	}},
	{name: "no caller gets another's result", check: func(t *testing.T, s *site) {
		s.call(attempt{input: one, key: "k", user: "ada"})
		s.expect(t, s.call(attempt{input: one, key: "k", user: "bob"}), 2, `"data":2`)
		s.expect(t, s.call(keyed), 3, `"data":3`)
	}},
	{name: "a refusal does not use the key up", check: func(t *testing.T, s *site) {
		s.call(attempt{input: tooLarge, key: "k"})
		s.expect(t, s.call(keyed), 1, firstResult)
	}},
	{name: "a write goes on when its client leaves", check: func(t *testing.T, s *site) {
		s.act = func(ctx context.Context, _ Act) (any, error) { return sleep(ctx, time.Minute) }
		leaving, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		s.call(attempt{input: one, key: "k", ctx: leaving})
		s.expect(t, s.call(keyed), 1, `"data":"done"`)
	}},
	{name: "only a keyed write needs the store", options: []webmcp.Option{webmcp.WithStore(&mapStore{claimErr: errors.New("down")})}, check: func(t *testing.T, s *site) {
		s.expect(t, s.call(keyed), 0, "UNAVAILABLE", "was not run")
		s.expect(t, s.call(attempt{input: one}), 1, firstResult)
		equal(t, s.Wait(t.Context()), nil)
	}},
}

// signsIn is middleware that sets the caller, which the rate limit comes too early to see.
var signsIn = webmcp.WithMiddleware(func(next webmcp.CallFunc) webmcp.CallFunc {
	return func(ctx context.Context, call webmcp.Call) webmcp.Result {
		call.Caller.User = "ada"
		return next(ctx, call)
	}
})

var oneCallAnHour = webmcp.WithRateLimit(1, time.Hour)

func onlyRepeatsPassTheLimit(t *testing.T, s *site) {
	s.call(keyed)
	s.expect(t, s.call(keyed), 1, firstResult)
	s.expect(t, s.call(attempt{input: fields{"n": 2}, key: "k"}), 1, "RATE_LIMITED")
	s.expect(t, s.call(attempt{input: tooLarge, key: "k"}), 1, "RATE_LIMITED")
	s.expect(t, s.call(attempt{input: one, key: "new"}), 1, "RATE_LIMITED")
}

var limitPromises = []promise{
	{name: "input is capped", options: []webmcp.Option{webmcp.WithLimits(webmcp.Limits{MaxInputBytes: 100})}, check: func(t *testing.T, s *site) {
		s.expect(t, s.call(attempt{input: fields{"n": 1, "password": strings.Repeat("a", 100)}}), 0, "INPUT_TOO_LARGE")
	}},
	{name: "a write with too large a result is still a success", options: []webmcp.Option{webmcp.WithLimits(webmcp.Limits{MaxResultBytes: 100})}, check: func(t *testing.T, s *site) {
		s.act = func(context.Context, Act) (any, error) { return strings.Repeat("a", 1000), nil }
		s.expect(t, s.call(keyed), 1, `"success":true,"data":null`)
	}},
	{name: "a result that comes after the timeout is waited for and stored", toolOptions: []webmcp.ToolOption{webmcp.Timeout(time.Second)}, check: func(t *testing.T, s *site) {
		s.takes(time.Minute)
		start := time.Now()
		s.expect(t, s.call(keyed), 1, "TIMEOUT", "may still have taken effect")
		equal(t, time.Since(start), time.Second)

		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		equal(t, s.Wait(brief), context.DeadlineExceeded)
		equal(t, s.Wait(t.Context()), nil)
		equal(t, time.Since(start).Truncate(time.Second), time.Minute)
		s.expect(t, s.call(keyed), 1, firstResult)
	}},
	{name: "calls are rate limited", options: []webmcp.Option{oneCallAnHour}, check: func(t *testing.T, s *site) {
		s.expect(t, s.call(attempt{input: one, user: "ada"}), 1, firstResult)
		s.expect(t, s.call(attempt{input: one, user: "ada"}), 1, "RATE_LIMITED", `"retryAfterSeconds":3600`)
		s.expect(t, s.call(attempt{input: one, user: "bob"}), 2, `"data":2`)
	}},
	// Only the outer call is counted, and relay has no key by which to be known as a repeat.
	// A person's form has its key in the body, which is not read from a caller who is over the limit.
	{name: "only a repeat passes the rate limit", options: []webmcp.Option{oneCallAnHour}, except: []string{viaNested, viaPerson}, check: onlyRepeatsPassTheLimit},
	{name: "the same when middleware sets the caller", options: []webmcp.Option{oneCallAnHour, signsIn}, except: []string{viaNested, viaPerson}, check: onlyRepeatsPassTheLimit},
}
