package webmcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/schema"
)

const (
	// maxErrorBytes bounds an error's message, and again the text of its faults, because an
	// error that echoes the input would otherwise be sent, traced and stored at that size.
	maxErrorBytes = 4096
	// bytesPerFault raises that bound for a registry that lists very many faults.
	bytesPerFault = 200
	// maxLoggedBytes bounds the cause of an unexpected error, with room for a stack trace.
	maxLoggedBytes = 32 << 10
)

// explain turns an error from the application's code into what the caller may be told.
func (r *Registry) explain(ctx context.Context, c *activeCall, err error) *Error {
	if coded, _ := errors.AsType[*Error](err); coded != nil {
		return r.vet(c, coded)
	}
	var invalid schema.Error
	if others := collectFaults(err, &invalid); len(invalid.Faults) > 0 {
		if len(others) > 0 {
			r.report(c, errors.Join(others...))
		}
		return r.invalidInput(c, &invalid)
	}
	timedOut := errors.Is(ctx.Err(), context.DeadlineExceeded) && errors.Is(err, context.DeadlineExceeded)
	switch {
	case timedOut && c.tool.writes():
		return Errorf(CodeTimeout, "The call ran out of time and may still have taken effect. Check before trying again.")
	case timedOut:
		return Errorf(CodeTimeout, "The call ran out of time. Ask for less, or try again later.")
	case ctx.Err() != nil && errors.Is(err, context.Canceled) && c.tool.Cancellable:
		return Errorf(CodeCancelled, "The call was stopped before it finished. What it had done by then may remain.")
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		return Errorf(CodeCancelled, "The call was cancelled.")
	case r.mapError != nil:
		if mapped := r.mapError(err); mapped != nil {
			return r.vet(c, mapped)
		}
	}
	return r.internal(c, err)
}

// collectFaults adds every fault that err wraps or joins to invalid, and returns the other errors.
func collectFaults(err error, invalid *schema.Error) (others []error) {
	switch e := err.(type) { //nolint:errorlint // errors.As would stop at the first
	case nil:
	case schema.Fault:
		invalid.Faults = append(invalid.Faults, e)
	case *schema.Fault:
		invalid.Faults = append(invalid.Faults, *e)
	case *schema.Error:
		invalid.Faults = append(invalid.Faults, e.Faults...)
		invalid.Truncated = invalid.Truncated || e.Truncated
	case interface{ Unwrap() error }:
		return collectFaults(e.Unwrap(), invalid)
	case interface{ Unwrap() []error }:
		for _, inner := range e.Unwrap() {
			others = append(others, collectFaults(inner, invalid)...)
		}
	default:
		if fault, ok := errors.AsType[schema.Fault](err); ok { // through an As method
			return collectFaults(fault, invalid)
		}
		return []error{err}
	}
	return others
}

func (r *Registry) invalidInput(c *activeCall, invalid *schema.Error) *Error {
	shown := schema.Error{Faults: r.vetFaults(c, invalid.Faults)}
	shown.Truncated = invalid.Truncated || len(shown.Faults) < len(invalid.Faults)
	return &Error{Code: CodeInvalidInput, Message: cut(shown.Error(), r.errorBytes()), Faults: shown.Faults}
}

// vet returns a copy of an error that the application wrote, without secrets and within bounds.
// Text is masked before it is cut, or the cut could leave a part of a secret that is not recognised.
func (r *Registry) vet(c *activeCall, e *Error) *Error {
	shown := *e
	shown.Message = cut(c.masker.Text(e.Message), r.errorBytes())
	shown.Faults = r.vetFaults(c, e.Faults)
	if e.Cause != nil {
		shown.ID, shown.Cause = cmp.Or(e.ID, newErrorID()), nil
		level := slog.LevelWarn
		if (Result{Error: e}).Status() >= http.StatusInternalServerError {
			level = slog.LevelError
		}
		r.log().Log(&c.ctx, level, "webmcp: call failed", "id", shown.ID, "tool", c.toolName, "code", e.Code, "error", loggable(c, e.Cause))
	}
	return &shown
}

func (r *Registry) vetFaults(c *activeCall, faults []schema.Fault) []schema.Fault {
	shown, total := slices.Clone(faults[:min(len(faults), r.input.MaxFaults)]), 0
	for i, f := range shown {
		shown[i].Path, shown[i].Message = c.masker.Path(f.Path), c.masker.Text(f.Message)
		total += len(shown[i].Path) + len(shown[i].Message)
	}
	if total > r.errorBytes() {
		share := r.errorBytes() / len(shown)
		for i, f := range shown {
			path := cut(f.Path, share/2)
			shown[i].Path, shown[i].Message = path, cut(f.Message, share-len(path))
		}
	}
	return shown
}

func (r *Registry) errorBytes() int {
	return max(maxErrorBytes, bytesPerFault*min(r.input.MaxFaults, r.maxResultBytes/bytesPerFault))
}

// noteRefusal, when deferred, remembers the error that the middleware is about to get.
func (r *Registry) noteRefusal(c *activeCall, result *Result) {
	if result.Error != nil && len(r.middleware) > 0 {
		given := *result.Error
		given.Faults = slices.Clone(given.Faults)
		c.notes.update(func(n *notes) { n.refusal = &given })
	}
}

// vetMiddleware vets an error that middleware has made or changed. One that it has passed
// on is left alone, so that the registry's own words are never taken for a secret.
func (r *Registry) vetMiddleware(c *activeCall, result Result) Result {
	if e := result.Error; e != nil && len(r.middleware) > 0 {
		given := c.notes.read().refusal
		if given == nil || e.Cause != nil || given.Message != e.Message || !slices.Equal(given.Faults, e.Faults) {
			result.Error = r.vet(c, e)
		}
	}
	return result
}

func (r *Registry) internal(c *activeCall, err error) *Error {
	id := r.report(c, err)
	return &Error{Code: CodeInternal, ID: id, Message: "Something went wrong on the server. Its log has the cause under the ID " + id + "."}
}

// report logs an unexpected error and returns its ID.
func (r *Registry) report(c *activeCall, err error) (id string) {
	id = newErrorID()
	r.log().ErrorContext(&c.ctx, "webmcp: unexpected error", "id", id, "tool", c.toolName, "error", loggable(c, err))
	return id
}

func newErrorID() string { return rand.Text()[:12] }

// loggable returns an error's text without the call's secrets, and within bounds.
func loggable(c *activeCall, err error) string {
	return cut(c.masker.Text(fmt.Sprint(err)), maxLoggedBytes) // Sprint survives a nil pointer in err
}

// rescue, when deferred, turns a panic into the result.
func (r *Registry) rescue(c *activeCall, result *Result) {
	if cause := recover(); cause != nil {
		*result = Result{Error: r.internal(c, panicError(cause))}
	}
}

func panicError(cause any) error {
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}

// cut shortens text to about limit bytes, between two characters.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}
