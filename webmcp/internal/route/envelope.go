package route

import (
	"bytes"
	"net/http"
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
	result = valueOf(result)
	if rawjson.Kind(r.Body) == 'f' && string(bytes.TrimSpace(r.Body)) == "false" && result.Kind() != "boolean" {
		return ClaimsTrouble
	}
	var hasError, hasOthers, hasResult bool
	for member, value := range rawjson.Members(r.Body) {
		is := func(names []string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return isSameName(name, member) })
		}
		switch {
		case string(value) == "false" && is(successFlags):
			return r.claimOfFlag(member, result)
		case string(value) == "true" && is(successFlags):
			hasResult = true
		case isBlank(value):
		case is(errorMembers):
			// Some APIs send an error with the code 0 for a success, and others for an exception.
			hasError, hasOthers = true, hasOthers || string(rawjson.Parse(value).Get("code")) == "0"
		case value[0] == '"' && is(stateMembers):
			hasError = hasError || slices.Contains(failedStates, strings.ToLower(rawjson.Text(value)))
		case isSameName("id", member) || !is(wrapperMembers):
			hasOthers, hasResult = true, hasResult || declares(result, member)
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

// claimOfFlag weighs a flag of success that is false. It may be a record's own, as that of a health check is.
func (r *Response) claimOfFlag(flag []byte, result *shape.Shape) Claim {
	hasID := slices.ContainsFunc(rawjson.Parse(r.Body), func(m rawjson.Member) bool { return strings.EqualFold(m.Name, "id") && !isBlank(m.Value) })
	switch {
	case !hasID || !declares(result, flag):
		return ClaimsFailure
	case r.Status == http.StatusCreated:
		return ClaimsNothing
	}
	return ClaimsTrouble
}

// declares reports whether an object has a field for a member, even one that a rule hides.
func declares(object *shape.Shape, member []byte) bool {
	return fieldFor(object, member) >= 0 || isHidden(object, string(member))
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
