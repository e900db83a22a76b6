package webmcp

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"time"

	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
)

// An Option configures a registry. Pass it to [New]: applied to a registry that is in use, it panics.
type Option func(*Registry)

func newOption(apply func(*Registry)) Option {
	return func(r *Registry) {
		if r.chain != nil {
			panic("webmcp: an Option was applied to a registry that has been made already; pass it to webmcp.New")
		}
		apply(r)
	}
}

// WithLogger sets where unexpected errors and warnings go, in place of [slog.Default].
func WithLogger(logger *slog.Logger) Option {
	return newOption(func(r *Registry) { r.logger = logger })
}

// WithMiddleware wraps every call to a known tool; the first given is outermost.
func WithMiddleware(middleware ...Middleware) Option {
	return newOption(func(r *Registry) { r.middleware = append(r.middleware, middleware...) })
}

// WithErrorMapper gives codes to an application's own errors, such as
// sql.ErrNoRows, and to a route's responses; see [RouteError]. The function returns nil for an
// error that it does not know.
func WithErrorMapper(mapError func(error) *Error) Option {
	return newOption(func(r *Registry) { r.mapError = mapError })
}

// WithCaller tells the registry who makes a request. Idempotency records, rate
// limits and traces all use the answer. It runs before the request's body is read,
// and refuses no one; see [Authorize].
func WithCaller(identify func(*http.Request) Caller) Option {
	return newOption(func(r *Registry) { r.identify = identify })
}

// WithStore keeps idempotency records in a store that replicas share, in place
// of bounded memory.
func WithStore(store Store) Option {
	return newOption(func(r *Registry) {
		r.ledger = nil
		if store != nil {
			r.ledger = idempotency.Shared(store, func(ctx context.Context, err error) { activeCallFrom(ctx).report(err) })
		}
	})
}

// WithTrustedOrigins lets pages on other origins, such as https://app.example.com,
// call tools with the user's cookies. It panics if one is not an origin.
func WithTrustedOrigins(origins ...string) Option {
	return newOption(func(r *Registry) {
		for _, origin := range origins {
			if err := r.origins.AddTrustedOrigin(origin); err != nil {
				panic(fmt.Sprintf("webmcp: %v; write it as https://app.example.com", err))
			}
		}
		r.trustedOrigins = append(r.trustedOrigins, origins...)
	})
}

// WithBroadcast has the bundle tell the site's other tabs, in the same browser, of each write
// that succeeds. They get the DOM event webmcp:broadcast, and can redraw.
func WithBroadcast() Option {
	return newOption(func(r *Registry) { r.broadcast = true })
}

// WithRefresh has the bundle redraw a server-rendered page after each write, done or refused.
// Each element that has an id and the attribute data-webmcp-refresh is brought up to date from
// the page's own address. What the person has typed, chosen, focused or opened stays.
// With [WithBroadcast], the site's other tabs redraw too.
func WithRefresh() Option {
	return newOption(func(r *Registry) { r.refresh = true })
}

// WithStrictInput refuses input that would otherwise be repaired, such as "5" for 5.
func WithStrictInput() Option {
	return newOption(func(r *Registry) { r.input.Strict = true })
}

// WithDropUnknownKeys leaves out a key that an input's object does not have, where the call
// would otherwise be refused. Use it for a client that adds a key of its own to every call.
// A field's name in another style, such as due_date for dueDate, is still refused. The
// price is that any other misspelling of an optional field goes unnoticed by the agent.
func WithDropUnknownKeys() Option {
	return newOption(func(r *Registry) { r.input.DropUnknown = true })
}

// Limits bound what one call may cost. A limit of zero means its default.
type Limits struct {
	MaxInputBytes   int // default 1 MiB
	MaxResultBytes  int // default 1 MiB
	MaxDepth        int // of arrays and objects in the input; default 64
	MaxNumberLength int // in characters; default 100
	MaxFaults       int // listed in one refusal; default 20
	// MaxRunningWrites is how many calls to one tool may be under way; default 1,000. A write runs on
	// when its caller has left, so without a limit a stalled backend would use up the server.
	MaxRunningWrites int
}

// WithLimits changes the limits that are not zero, and may be given more than once. It panics if one is negative.
func WithLimits(l Limits) Option {
	if min(l.MaxInputBytes, l.MaxResultBytes, l.MaxDepth, l.MaxNumberLength, l.MaxFaults, l.MaxRunningWrites) < 0 {
		panic("webmcp: a limit is negative; use zero for its default")
	}
	return newOption(func(r *Registry) {
		r.input.MaxBytes = cmp.Or(l.MaxInputBytes, r.input.MaxBytes)
		r.input.MaxDepth = cmp.Or(l.MaxDepth, r.input.MaxDepth)
		r.input.MaxNumberLength = cmp.Or(l.MaxNumberLength, r.input.MaxNumberLength)
		r.input.MaxFaults = cmp.Or(l.MaxFaults, r.input.MaxFaults)
		r.maxResultBytes = cmp.Or(l.MaxResultBytes, r.maxResultBytes)
		r.maxRunningWrites = cmp.Or(l.MaxRunningWrites, r.maxRunningWrites)
	})
}

// A ToolOption configures one tool. Pass it to [Handle], [HandleRoute] or another function that adds a tool.
type ToolOption func(*tool)

// Authorize runs check on every call to the tool, replays included, before its
// input is looked at. To refuse, return an [*Error] with [CodeUnauthenticated] or
// [CodeForbidden]. [CallFrom] says who is calling. Several checks run in order.
func Authorize(check func(context.Context) error) ToolOption {
	if check == nil {
		panic("webmcp: Authorize: the function is nil")
	}
	return func(t *tool) { t.authorize = append(t.authorize, check) }
}

// Timeout ends the handler's context after d and answers [CodeTimeout], whether or
// not the handler has returned. There is none by default. See also [Registry.Wait].
func Timeout(d time.Duration) ToolOption {
	return func(t *tool) {
		t.timeout = d
		t.TimeoutMilliseconds = int64(math.Ceil(float64(max(d, 0)) / float64(time.Millisecond)))
	}
}
