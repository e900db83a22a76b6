package webmcp

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"sync/atomic"
)

// A Call is one use of a tool.
type Call struct {
	// Tool is the tool's name.
	Tool string
	// Input is the JSON as it was sent: not yet checked, and not masked.
	Input  json.RawMessage
	Source Source
	// Caller, when it is zero, is filled in by [WithCaller] from Request.
	Caller Caller
	// Request carried the call; its body has been read. It is nil for a call that
	// did not come over HTTP.
	Request *http.Request
	// IdempotencyKey, of up to 255 bytes, makes a repeat of a write return the first result.
	IdempotencyKey string
	// Hints are the tool's. The registry fills them in.
	Hints Hints
}

// A Source is who the client says made a call, or "" if it did not say. Anyone
// can claim any source, so it must never grant anything.
type Source string

// The sources of a call.
const (
	SourceHuman     Source = "human"
	SourceAgent     Source = "agent"
	SourceSimulator Source = "simulator"
)

// A Caller is who makes a call. User is empty for someone who is not signed in.
type Caller struct {
	User   string `json:"user,omitempty"`
	Tenant string `json:"tenant,omitempty"`
}

// A CallFunc runs a call.
type CallFunc func(ctx context.Context, call Call) Result

// Middleware wraps calls. It runs before authorisation and validation, and for
// replays too. It may answer by itself, or pass on another Input or Caller, or a
// context derived from the one it was given.
type Middleware func(next CallFunc) CallFunc

// CallFrom returns the call that ctx belongs to, or the zero Call.
func CallFrom(ctx context.Context) Call {
	if s := stateFrom(ctx); s != nil {
		return s.call
	}
	return Call{}
}

// SetCookie adds a cookie to the HTTP response of the call that ctx belongs to.
// A replay does not set it again.
func SetCookie(ctx context.Context, cookie *http.Cookie) {
	for s := stateFrom(ctx); s != nil; s = s.parent {
		s.mu.Lock()
		s.cookies = append(s.cookies, cookie)
		s.mu.Unlock()
	}
}

// An arrival is what an entry point knows beyond the [Call].
type arrival struct {
	version    string // of the tool in the page's bundle
	lookupOnly bool   // asks for a stored result and never runs the handler
	refusal    *Error // found while reading the request; told only to one who may call
}

// A callState is a call in progress, and its context.
type callState struct {
	context.Context
	arrival
	registry *Registry
	parent   *callState
	name     string
	tool     *tool // nil if unknown
	call     Call

	checked  invocation // set before accepted is
	accepted atomic.Bool

	mu      sync.Mutex
	cookies []*http.Cookie
	deepest context.Context // the last that middleware passed on, for trace hooks
}

type stateKey struct{}

func (s *callState) Value(key any) any {
	if key == (stateKey{}) {
		return s
	}
	return s.Context.Value(key)
}

func stateFrom(ctx context.Context) *callState {
	s, _ := ctx.Value(stateKey{}).(*callState)
	return s
}
