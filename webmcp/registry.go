package webmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
)

// A Registry holds tools and runs calls to them. It is an [http.Handler], and is
// safe for concurrent use. The zero Registry is ready to use, and is the same as [New] with no options.
type Registry struct {
	byName  sync.Map // name → *tool; calls read it without a lock
	mu      sync.Mutex
	ordered []*tool
	bundle  atomic.Pointer[func() *bundle]

	// Options set these, and nothing changes them after New.
	input            schema.Options
	rules            []schema.Rule
	maxResultBytes   int
	maxRunningWrites int
	logger           *slog.Logger
	middleware       []Middleware
	mapError         func(error) *Error
	identify         func(*http.Request) Caller
	traces           []func(context.Context, Trace)
	limiter          *rateLimiter
	ledger           *idempotency.Ledger
	origins          http.CrossOriginProtection
	trustedOrigins   []string
	authorizedOnly   bool
	broadcast        bool
	refresh          bool

	// writes counts the calls that may yet run a write or store its result.
	writes atomic.Int64
	// chain is dispatch with the middleware around it.
	chain     CallFunc
	setUpOnce sync.Once
	// warnOfBundle keeps callers from filling the log with one warning.
	warnOfBundle sync.Once
}

// New returns an empty registry. It is safe with no options: it refuses
// cross-origin posts, caps sizes, honours idempotency keys and keeps unexpected
// errors from the agent.
func New(options ...Option) *Registry {
	r := &Registry{}
	for _, option := range options {
		option(r)
	}
	r.ready()
	return r
}

// ready fills in what the options have not set, the first time that the registry is used.
func (r *Registry) ready() { r.setUpOnce.Do(r.setUp) }

func (r *Registry) setUp() {
	r.input.MaxBytes = cmp.Or(r.input.MaxBytes, 1<<20)
	r.input.MaxFaults = cmp.Or(r.input.MaxFaults, 20)
	r.maxResultBytes = cmp.Or(r.maxResultBytes, 1<<20)
	r.maxRunningWrites = cmp.Or(r.maxRunningWrites, 1000)
	if r.ledger == nil {
		r.ledger = idempotency.InMemory()
	}
	r.chain = dispatch
	for _, wrap := range slices.Backward(r.middleware) {
		if len(r.traces) > 0 {
			r.chain = noteContext(r.chain)
		}
		r.chain = wrap(r.chain)
	}
}

// Wait returns once no write is running and every result has reached the store, or with
// the error of ctx if that ends first.
//
// Call it after [http.Server.Shutdown] and before closing what handlers use. Shutdown waits
// only for replies, and a write that has passed its [Timeout] has been answered already.
func (r *Registry) Wait(ctx context.Context) error {
	r.ready()
	for r.writes.Load() > 0 || !r.ledger.Flushed() {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (r *Registry) add(t *tool) error {
	if t.route != nil && t.target == nil {
		return errors.New("it has an option for a route, such as SendForm, but is not one; use HandleRoute, or remove the option")
	}
	if t.Cancellable && !t.writes() {
		return errors.New("the option Cancellable is for a write on the server, and any other call is cancelled with its request anyway; remove it")
	}
	if t.badOption != nil {
		return t.badOption
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if other := r.lookup(t.Name); other != nil {
		return fmt.Errorf("duplicate name %q, already taken by %s; rename one", t.Name, other.declaredBy)
	}
	t.AuthorizedOnly = r.authorizedOnly && len(t.authorize) > 0
	t.Broadcast = r.broadcast && t.writes()
	t.Refresh = r.refresh
	for _, mistake := range t.mistakes {
		r.log().Warn("webmcp: "+mistake, "tool", t.Name)
	}
	r.byName.Store(t.Name, t)
	r.ordered = append(r.ordered, t)
	return nil
}

// lookup returns nil if there is no such tool.
func (r *Registry) lookup(name string) *tool {
	found, _ := r.byName.Load(name)
	t, _ := found.(*tool)
	return t
}

// all returns the tools in the order that they were added.
func (r *Registry) all() []*tool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.ordered)
}

func (r *Registry) log() *slog.Logger { return cmp.Or(r.logger, slog.Default()) }
