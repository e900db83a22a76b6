package webmcp

import (
	"context"
	"encoding/json"
	"net/http"
)

// A Call is one request to run a tool, from an agent, a page, a form, an MCP client or Go.
type Call struct {
	// Tool is the tool's name.
	Tool string
	// Input is the JSON as it was sent: not yet checked, and not masked.
	Input  json.RawMessage
	Source Source
	// Caller, when it is zero, is filled in by [WithCaller] from Request.
	Caller Caller
	// Request carried the call; its body is not to be read. It is nil for a call that
	// did not come over HTTP.
	Request *http.Request
	// IdempotencyKey, of up to 255 bytes, makes a repeat of a write return the first result.
	IdempotencyKey string
	// Hints are those that the tool declares. The registry fills them in.
	Hints Hints
	// Approval is the token from [Error.Approval]. Set it once the person has approved that error's question.
	Approval string
	// Approved is the question of [ConfirmWith] that the person approved, or nil if they were not
	// asked. The registry fills it in.
	Approved *Question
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

// A Caller identifies who makes a call; see [WithCaller]. User is empty for someone who is not signed in.
type Caller struct {
	User   string `json:"user,omitempty"`
	Tenant string `json:"tenant,omitempty"`
	// Session names a visitor who has not signed in, for idempotency keys and rate limits. Keep
	// giving it after they sign in, so that a write which they made before is still known. Traces
	// do not show it.
	Session string `json:"-"`
}

// A CallFunc runs a call and returns its result. [Middleware] wraps one.
type CallFunc func(ctx context.Context, call Call) Result

// Middleware wraps calls. It runs before authorisation and validation, and for
// replays too. It may answer by itself, or pass on another Input or Caller, or a
// context derived from the one it was given.
type Middleware func(next CallFunc) CallFunc

// Call runs a tool by the path that every other call takes.
//
// Inside a handler it inherits the outer call's Source, Caller and Request where it has
// none. If it has the idempotency key of the write that is running, it counts as a part
// of that write, and gets no record of its own.
func (r *Registry) Call(ctx context.Context, call Call) Result {
	return r.call(ctx, call, entry{})
}

// CallFrom returns the call that ctx belongs to, or the zero Call.
func CallFrom(ctx context.Context) Call {
	if c := activeCallFrom(ctx); c != nil {
		call := c.Call
		call.Approved = c.approved.Load()
		return call
	}
	return Call{}
}
