package webmcp

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/effect"
)

// An Error is a failure that the agent may read. Write its message for a model
// to act on: what is wrong, and what would be right. A message is cut at 4 KiB.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Faults are the validation errors, each with the path of its field.
	Faults []schema.Fault `json:"faults,omitempty"`
	// RetryAfterSeconds says how long to wait. It is also sent as Retry-After.
	RetryAfterSeconds int `json:"retryAfterSeconds,omitempty"`
	// ID finds an unexpected error in the log.
	ID string `json:"id,omitempty"`
	// Question comes with [CodeNeedsApproval]. Once the person has approved it, make the same call
	// again with Approval in [Call.Approval], or in the header Webmcp-Approval. The bundle does that.
	Question *Question `json:"question,omitempty"`
	Approval string    `json:"approval,omitempty"`
	// Status, from 400 to 599, replaces the code's own HTTP status.
	Status int `json:"-"`
	// Cause is for the log alone, where it is written under an ID that the agent is given.
	Cause error `json:"-"`

	// wrapped is what Errorf was given for %w.
	wrapped error

	// effect is that of the call which failed, and mayRetry lets its idempotency key be used again.
	effect   effect.Effect
	mayRetry bool
}

// Errorf returns an [*Error] with a formatted message, all of which the agent sees. As with
// [fmt.Errorf], the verb %w wraps an error, which [errors.Is] and [errors.As] then find.
func Errorf(code Code, format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	e := &Error{Code: code, Message: formatted.Error()}
	switch formatted.(type) { //nolint:errorlint // only this error itself
	case interface{ Unwrap() error }, interface{ Unwrap() []error }:
		e.wrapped = formatted
	}
	return e
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Unwrap returns the error's cause, and what [Errorf] has wrapped.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	if e.Cause != nil && e.wrapped != nil {
		return errors.Join(e.Cause, e.wrapped)
	}
	return cmp.Or(e.Cause, e.wrapped)
}

// CodeOf returns the code that a handler's error would give, before any [WithErrorMapper] sees it:
// an [*Error]'s own, [CodeInvalidInput] for faults, and otherwise [CodeInternal]. It returns "" for
// no error, which includes the nil Error of a [Result].
func CodeOf(err error) Code {
	coded, isCoded := errors.AsType[*Error](err)
	var invalid schema.Error
	collectFaults(err, &invalid)
	switch {
	case coded != nil:
		return coded.Code
	case err == nil || isCoded:
		return ""
	case len(invalid.Faults) > 0:
		return CodeInvalidInput
	}
	return CodeInternal
}

func inputTooLarge(limit int) *Error {
	return Errorf(CodeInputTooLarge, "The input is larger than the limit of %d bytes. Send less at a time.", limit)
}

func cancelledEarly() *Error {
	return Errorf(CodeCancelled, "The call was cancelled before it began.")
}
