package webmcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/gowebmcp/sdk/schema"
)

// An Error is a failure that the agent may read. Write its message for a model
// to act on: what is wrong, and what would be right.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Faults locate each thing wrong with the input.
	Faults []schema.Fault `json:"faults,omitempty"`
	// RetryAfterSeconds says how long to wait. It is also sent as Retry-After.
	RetryAfterSeconds int `json:"retryAfterSeconds,omitempty"`
	// ID finds an unexpected error in the log.
	ID string `json:"id,omitempty"`
	// Status, from 400 to 599, replaces the code's own HTTP status.
	Status int `json:"-"`
}

// Errorf returns an [*Error] with a formatted message, all of which the agent sees.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// failure turns any error from the application's code into a result.
func (s *callState) failure(ctx context.Context, err error) Result {
	coded, _ := errors.AsType[*Error](err)
	fault, isFault := errors.AsType[schema.Fault](err)
	switch {
	case coded != nil:
	case isFault:
		coded = &Error{Code: CodeInvalidInput, Message: fault.Error(), Faults: []schema.Fault{fault}}
	case errors.Is(ctx.Err(), context.DeadlineExceeded) && errors.Is(err, context.DeadlineExceeded):
		coded = s.timedOut()
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		coded = Errorf(CodeCancelled, "The call was cancelled.")
	case s.registry.mapError != nil:
		coded = s.registry.mapError(err)
	}
	if coded == nil {
		return s.internal(err)
	}
	return Result{Error: coded}
}

func (s *callState) timedOut() *Error {
	if s.tool.writes() {
		return Errorf(CodeTimeout, "The call ran out of time and may still have taken effect. Check before trying again.")
	}
	return Errorf(CodeTimeout, "The call ran out of time. Ask for less, or try again later.")
}

func (s *callState) internal(err error) Result {
	id := s.report(err)
	return Result{Error: &Error{Code: CodeInternal, ID: id, Message: "Something went wrong on the server. Its log has the cause under the ID " + id + "."}}
}

// report logs an unexpected error and returns its ID.
func (s *callState) report(err error) string {
	id := rand.Text()[:12]
	s.registry.log().ErrorContext(s, "webmcp: unexpected error", "id", id, "tool", s.name, "error", s.scrubber().Replace(fmt.Sprint(err)))
	return id
}

// rescue, when deferred, turns a panic into the result.
func (s *callState) rescue(result *Result) {
	if cause := recover(); cause != nil {
		*result = s.internal(panicError(cause))
	}
}

func panicError(cause any) error {
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}
