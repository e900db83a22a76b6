package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gowebmcp/sdk/schema"
)

// A Registry holds tools and runs calls to them. It is an [http.Handler], and is
// safe for concurrent use. Make one with [New].
type Registry struct {
	mu      sync.RWMutex
	tools   map[string]*tool
	ordered []*tool
	bundle  atomic.Pointer[func() *bundle]

	input          schema.Options
	maxResultBytes int
	logger         *slog.Logger
	middleware     []Middleware
	chain          CallFunc
	mapError       func(error) *Error
	identify       func(*http.Request) Caller
	traces         []func(context.Context, Trace)
	limiter        *rateLimiter
	store          Store
	writing        sync.Map // record key → channel that is closed when this process is done with it
	origins        *http.CrossOriginProtection
	trustedOrigins []string
}

type tool struct {
	ManifestTool
	declaredBy string
	authorize  []func(context.Context) error
	timeout    time.Duration
	// decode checks an input and binds it to the handler.
	decode func(data []byte) (invocation, error)
	fields struct { // see formFields
		once sync.Once
		root formField
		err  error
	}
}

// An invocation is a call whose input passed every check.
type invocation struct {
	input   json.RawMessage
	repairs []string
	run     func(context.Context) (json.RawMessage, error)
}

// writes reports whether running the tool on the server may change something.
func (t *tool) writes() bool { return !t.Hints.ReadOnly && !t.Page }

// New returns an empty registry. It is safe with no options: it refuses
// cross-origin posts, caps sizes, honours idempotency keys and keeps unexpected
// errors from the agent.
func New(options ...Option) *Registry {
	r := &Registry{tools: map[string]*tool{}, origins: http.NewCrossOriginProtection()}
	for _, option := range options {
		option(r)
	}
	r.input.MaxBytes = cmp.Or(r.input.MaxBytes, 1<<20)
	r.maxResultBytes = cmp.Or(r.maxResultBytes, 1<<20)
	if r.store == nil {
		r.store = newMemoryStore()
	}
	r.chain = r.dispatch
	for _, wrap := range slices.Backward(r.middleware) {
		if len(r.traces) > 0 {
			r.chain = noteContext(r.chain)
		}
		r.chain = wrap(r.chain)
	}
	return r
}

func (r *Registry) add(t *tool, options []ToolOption) {
	for _, option := range options {
		option(t)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if other := r.tools[t.Name]; other != nil {
		panic(fmt.Sprintf("webmcp: %s: duplicate name %q, already taken by %s; rename one", t.declaredBy, t.Name, other.declaredBy))
	}
	r.tools[t.Name] = t
	r.ordered = append(r.ordered, t)
}

func (r *Registry) lookup(name string) *tool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.tools[name]
}

func (r *Registry) log() *slog.Logger { return cmp.Or(r.logger, slog.Default()) }
