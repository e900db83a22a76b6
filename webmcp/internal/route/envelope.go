package route

import (
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A Claim is what the JSON of a response says about the request, whatever its status says.
type Claim int

// The claims, from the best to the worst.
const (
	// ClaimsNothing leaves the status to speak.
	ClaimsNothing Claim = iota
	// ClaimsTrouble has an error beside other members, so it may be about the request or about a record.
	ClaimsTrouble
	// ClaimsFailure says that the request failed.
	ClaimsFailure
)

var (
	successFlags = []string{"success", "ok", "succeeded", "successful", "issuccess"}
	errorMembers = []string{"error", "errors", "errormessage", "err"}
	stateMembers = []string{"status", "result"}
	failedStates = []string{"error", "fail", "failed", "failure"}
	// wrapperMembers go with an error, and hold no record.
	wrapperMembers = []string{"message", "msg", "code", "errorcode", "reason", "detail", "details", "description", "errordescription", "extensions", "id", "jsonrpc"}
)

// Claim reads the top of a JSON response for the signs that APIs give of a failure, such as
// "success": false. An error that stands beside a field of the result is taken to be the record's own.
func (r *Response) Claim(result *shape.Shape) Claim {
	var hasError, hasOthers, hasResult bool
	for member, value := range rawjson.Members(r.Body) {
		is := func(names []string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return isSameName(name, member) })
		}
		switch {
		case is(successFlags) && string(value) == "false":
			return ClaimsFailure
		case is(successFlags) && string(value) == "true":
			hasResult = true
		case is(errorMembers):
			hasError = hasError || !isBlank(value)
		case is(stateMembers) && value[0] == '"':
			hasError = hasError || slices.Contains(failedStates, strings.ToLower(rawjson.Text(value)))
		case isBlank(value):
		default:
			isWrapping := is(wrapperMembers)
			hasOthers = hasOthers || !isWrapping || isSameName("id", member)
			hasResult = hasResult || (!isWrapping || isSameName("id", member)) && fieldFor(valueOf(result), member) >= 0
		}
	}
	switch {
	case !hasError || hasResult:
		return ClaimsNothing
	case hasOthers:
		return ClaimsTrouble
	}
	return ClaimsFailure
}

// isPartOfClaim reports whether a member has one of the names that a failure is told with.
func isPartOfClaim(member []byte) bool {
	return slices.Contains(slices.Concat(successFlags, errorMembers, stateMembers, wrapperMembers), fold(string(member)))
}

func isBlank(value []byte) bool {
	switch string(value) {
	case "null", "false", "0", `""`, "[]", "{}":
		return true
	}
	return false
}

// ShowsClaim reports whether a result has a field in which an agent would read such a sign.
func ShowsClaim(result *shape.Shape) bool {
	object := valueOf(result)
	return object.Fields == nil && object.Kind() != "array" || slices.ContainsFunc(object.Fields, func(field shape.Field) bool {
		return slices.Contains(slices.Concat(successFlags, errorMembers, stateMembers), fold(field.Name))
	})
}
