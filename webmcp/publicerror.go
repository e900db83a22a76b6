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

// publicError turns an error from the application's code into what the caller may be told.
func (c *activeCall) publicError(ctx context.Context, err error) *Error {
	coded, _ := errors.AsType[*Error](err)
	failure, isFromRoute := errors.AsType[*routeFailure](err)
	if isFromRoute && !failure.isDeclared && coded != nil && errors.Is(failure.meaning, coded) { // The application may know better what its route meant.
		coded = cmp.Or(c.mapError(err), coded)
	}
	if coded != nil {
		own := *coded
		own.Faults = c.tool.inAgentsNames(coded.Faults)
		return c.sanitize(&own)
	}
	var invalid schema.Error
	if others := collectFaults(err, &invalid); len(invalid.Faults) > 0 {
		if len(others) > 0 {
			c.report(errors.Join(others...))
		}
		invalid.Faults = c.tool.inAgentsNames(invalid.Faults)
		return c.invalidInput(&invalid)
	}
	if failure := c.interrupted(ctx, err); failure != nil {
		failure.effect = c.effectOfCrash()
		return failure
	}
	if mapped := c.mapError(err); mapped != nil {
		return c.sanitize(mapped)
	}
	if isFromRoute {
		err = fmt.Errorf("%w: %w", err, failure.meaning)
	}
	return c.internal(err)
}

// interrupted returns nil unless err is the end of ctx.
func (c *activeCall) interrupted(ctx context.Context, err error) *Error {
	timedOut := errors.Is(ctx.Err(), context.DeadlineExceeded) && errors.Is(err, context.DeadlineExceeded)
	switch {
	case timedOut && c.tool.writes():
		return Errorf(CodeTimeout, "The call ran out of time.")
	case timedOut:
		return Errorf(CodeTimeout, "The call ran out of time. Ask for less, or try again later.")
	case ctx.Err() == nil || !errors.Is(err, context.Canceled):
		return nil
	case c.tool.Cancellable:
		return Errorf(CodeCancelled, "The call was stopped before it finished.")
	}
	return Errorf(CodeCancelled, "The call was cancelled.")
}

func (c *activeCall) mapError(err error) *Error {
	if c.registry.mapError == nil {
		return nil
	}
	return c.registry.mapError(err)
}

// isFailure reports whether the application's code has failed. It has not if it returns a nil
// pointer to one of the SDK's errors, as when it passes on what a function of its own returned.
func isFailure(err error) bool {
	return err != nil && err != (*Error)(nil) && err != (*schema.Error)(nil) && err != (*schema.Fault)(nil) //nolint:errorlint // a wrapped one is a failure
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

func (c *activeCall) invalidInput(invalid *schema.Error) *Error {
	shown := schema.Error{Faults: c.sanitizeFaults(invalid.Faults)}
	shown.Truncated = invalid.Truncated || len(shown.Faults) < len(invalid.Faults)
	return &Error{Code: CodeInvalidInput, Message: cut(shown.Error(), c.registry.errorBytes()), Faults: shown.Faults}
}

// sanitize returns a copy of an error that the application wrote, without secrets and within bounds.
// Text is masked before it is cut, or the cut could leave a part of a secret that is not recognised.
func (c *activeCall) sanitize(e *Error) *Error {
	shown := *e
	shown.Message = cut(c.masker.Text(e.Message), c.registry.errorBytes())
	shown.Faults = c.sanitizeFaults(e.Faults)
	if e.Cause != nil {
		shown.ID, shown.Cause = cmp.Or(e.ID, newErrorID()), nil
		level := slog.LevelWarn
		if (Result{Error: e}).Status() >= http.StatusInternalServerError {
			level = slog.LevelError
		}
		c.registry.log().Log(&c.ctx, level, "webmcp: call failed", "id", shown.ID, "tool", c.toolName, "code", e.Code, "error", loggable(c, e.Cause))
	}
	return &shown
}

func (c *activeCall) sanitizeFaults(faults []schema.Fault) []schema.Fault {
	shown, total := slices.Clone(faults[:min(len(faults), c.registry.input.MaxFaults)]), 0
	for i, f := range shown {
		shown[i].Path, shown[i].Message = c.masker.Path(f.Path, c.masker.Text), c.masker.Text(f.Message)
		total += len(shown[i].Path) + len(shown[i].Message)
	}
	if total > c.registry.errorBytes() {
		share := c.registry.errorBytes() / len(shown)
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
func (c *activeCall) noteRefusal(result *Result) {
	if result.Error != nil && len(c.registry.middleware) > 0 {
		given := *result.Error
		given.Faults = slices.Clone(given.Faults)
		c.notes.update(func(n *notes) { n.refusal = &given })
	}
}

// sanitizeMiddleware sanitizes an error that middleware has made or changed. One that it has passed
// on is left alone, so that the registry's own words are never taken for a secret.
func (c *activeCall) sanitizeMiddleware(result Result) Result {
	if e := result.Error; e != nil && len(c.registry.middleware) > 0 {
		given := c.notes.read().refusal
		if given == nil || e.Cause != nil || given.Message != e.Message || !slices.Equal(given.Faults, e.Faults) {
			result.Error = c.sanitize(e)
		}
	}
	return result
}

func (c *activeCall) internal(err error) *Error {
	id := c.report(err)
	return &Error{Code: CodeInternal, ID: id, Message: "Something went wrong on the server. Its log has the cause under the ID " + id + ".", effect: c.effectOfCrash()}
}

// report logs an unexpected error and returns its ID.
func (c *activeCall) report(err error) (id string) {
	id = newErrorID()
	c.notes.update(func(n *notes) { n.unexpected = err })
	c.registry.log().ErrorContext(&c.ctx, "webmcp: unexpected error", "id", id, "tool", c.toolName, "error", loggable(c, err))
	return id
}

func newErrorID() string { return rand.Text()[:12] }

// loggable returns an error's text without the call's secrets, and within bounds.
func loggable(c *activeCall, err error) string {
	return cut(c.masker.ForLog(fmt.Sprint(err)), maxLoggedBytes) // Sprint survives a nil pointer in err
}

// recoverPanic, when deferred, turns a panic into the result.
func (c *activeCall) recoverPanic(result *Result) {
	if cause := recover(); cause != nil {
		*result = c.fail(c.internal(panicError(cause)))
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
