package route

import (
	"errors"
	"fmt"
)

// An Error is a failure that the agent may read. The registry makes a webmcp.Error of it.
type Error struct {
	// Code is one of the constants below.
	Code    string
	Message string
	// Status and RetryAfter, in seconds, may be zero.
	Status, RetryAfter int
	// Cause is for the log alone. It may be nil.
	Cause error
}

// These are the values of the webmcp.Codes that a route's reply can lead to.
const (
	CodeBadRequest      = "BAD_REQUEST"
	CodeInvalidInput    = "INVALID_INPUT"
	CodeUnauthenticated = "UNAUTHENTICATED"
	CodeForbidden       = "FORBIDDEN"
	CodeNotFound        = "NOT_FOUND"
	CodeConflict        = "CONFLICT"
	CodeInputTooLarge   = "INPUT_TOO_LARGE"
	CodeRateLimited     = "RATE_LIMITED"
	CodeInternal        = "INTERNAL"
	CodeResultTooLarge  = "RESULT_TOO_LARGE"
	CodeOutcomeUnknown  = "OUTCOME_UNKNOWN"
	CodeUnavailable     = "UNAVAILABLE"
	CodeTimeout         = "TIMEOUT"
)

func errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Cause.Error()
	}
	return e.Code + ": " + e.Message
}

// A ReplyError is an exchange whose response does not mean success. Its Err is an [*Error], a
// [Refusal], or an error that only the log may have.
type ReplyError struct{ Exchange }

func (e *ReplyError) Error() string { return e.Err.Error() }

func (e *ReplyError) Unwrap() error { return e.Err }

// A Refusal is how [Options.ReadReply] says that nothing was done. It holds the application's own error.
type Refusal struct {
	Code string
	Err  error
}

func (r Refusal) Error() string { return r.Err.Error() }

// CodeOf returns the code of the [*Error] or the [Refusal] in err, or "".
func CodeOf(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	refusal, _ := errors.AsType[Refusal](err)
	return refusal.Code
}
