package webmcp

import (
	"errors"
	"net/http"
	"slices"
)

// A Code says what kind of thing went wrong. An application adds its own, such as
// "OUT_OF_STOCK", whose HTTP status is 422 unless [Error.Status] says otherwise.
type Code string

// The library's codes, with their HTTP statuses.
const (
	CodeBadRequest           Code = "BAD_REQUEST"            // 400: not a well-formed call
	CodeInvalidInput         Code = "INVALID_INPUT"          // 400: see Error.Faults
	CodeUnauthenticated      Code = "UNAUTHENTICATED"        // 401: the person must sign in
	CodeForbidden            Code = "FORBIDDEN"              // 403: the person may not do this
	CodeNotFound             Code = "NOT_FOUND"              // 404: the input names something that does not exist
	CodeUnknownTool          Code = "UNKNOWN_TOOL"           // 404
	CodeConflict             Code = "CONFLICT"               // 409: the present state does not allow it
	CodeStaleTool            Code = "STALE_TOOL"             // 409: the page is older than the tool
	CodeInputTooLarge        Code = "INPUT_TOO_LARGE"        // 413
	CodeIdempotencyKeyReused Code = "IDEMPOTENCY_KEY_REUSED" // 422: the key belongs to another call
	CodeNeedsApproval        Code = "NEEDS_APPROVAL"         // 428: see Error.Question
	CodeRateLimited          Code = "RATE_LIMITED"           // 429: see Error.RetryAfterSeconds
	CodeCancelled            Code = "CANCELLED"              // 499
	CodeInternal             Code = "INTERNAL"               // 500: Error.ID is in the log
	CodeResultTooLarge       Code = "RESULT_TOO_LARGE"       // 500
	CodeOutcomeUnknown       Code = "OUTCOME_UNKNOWN"        // 502: a write may or may not have happened
	CodeUnavailable          Code = "UNAVAILABLE"            // 503: try again later
	CodeTimeout              Code = "TIMEOUT"                // 504
)

var statuses = map[Code]int{
	CodeBadRequest:           http.StatusBadRequest,
	CodeInvalidInput:         http.StatusBadRequest,
	CodeUnauthenticated:      http.StatusUnauthorized,
	CodeForbidden:            http.StatusForbidden,
	CodeNotFound:             http.StatusNotFound,
	CodeUnknownTool:          http.StatusNotFound,
	CodeConflict:             http.StatusConflict,
	CodeStaleTool:            http.StatusConflict,
	CodeInputTooLarge:        http.StatusRequestEntityTooLarge,
	CodeIdempotencyKeyReused: http.StatusUnprocessableEntity,
	CodeNeedsApproval:        http.StatusPreconditionRequired,
	CodeRateLimited:          http.StatusTooManyRequests,
	CodeCancelled:            499,
	CodeInternal:             http.StatusInternalServerError,
	CodeResultTooLarge:       http.StatusInternalServerError,
	CodeOutcomeUnknown:       http.StatusBadGateway,
	CodeUnavailable:          http.StatusServiceUnavailable,
	CodeTimeout:              http.StatusGatewayTimeout,
}

// Fails lists the application's own error codes for a tool. In TypeScript, the tool's error.code is then
// a union of these and the library's, and a test fails if package webmcptest sees the tool return any other.
func Fails(codes ...Code) ToolOption {
	return func(t *tool) {
		if slices.Contains(codes, "") {
			t.badOption = errors.New("the option Fails has an empty code; remove it")
		}
		all := append(append([]Code{}, t.ErrorCodes...), codes...) // With no codes it is empty, and not nil.
		slices.Sort(all)
		t.ErrorCodes = slices.Compact(all)
	}
}

// mayFailWith reports whether the tool's declaration allows an error code.
func (t *tool) mayFailWith(code string) bool {
	return t.ErrorCodes == nil || statuses[Code(code)] != 0 || slices.Contains(t.ErrorCodes, Code(code))
}
