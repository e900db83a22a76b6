package route

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// Many APIs answer a failure with 200, and say so in the JSON. The signs of that are in this file.
// The lists are frozen: an API with an envelope of its own is described by ReadReply.

// signs are what the top of a response's JSON says against its status, from the least to the most.
type signs int

const (
	noSigns signs = iota
	// mayHaveFailed has an error beside other members, so it may be about the request or about a record.
	mayHaveFailed
	// saysFailed is a bare false, a failed state and nothing else, or a false flag beside an ID.
	// It does not say that nothing was done.
	saysFailed
	// saysRefused has a flag of success that is false, or nothing but an error.
	saysRefused
)

// A memberKind is what the name of a member says of it.
type memberKind int

const (
	dataMember memberKind = iota
	flagMember
	errorMember
	stateMember
	// messageMember goes with an error, and holds no record.
	messageMember
)

// memberKinds is by folded name.
var memberKinds = map[string]memberKind{
	"success": flagMember, "ok": flagMember, "succeeded": flagMember, "successful": flagMember, "issuccess": flagMember,
	"error": errorMember, "errors": errorMember, "errormessage": errorMember, "err": errorMember,
	"status": stateMember, "result": stateMember,
	"message": messageMember, "msg": messageMember, "code": messageMember, "errorcode": messageMember, "reason": messageMember,
	"detail": messageMember, "details": messageMember, "description": messageMember, "errordescription": messageMember,
	"extensions": messageMember, "jsonrpc": messageMember,
}

var failedStates = []string{"error", "fail", "failed", "failure"}

// signsIn reads a response for the signs of failure.
func (t *Target) signsIn(r *Response) signs {
	result := t.ResultShape.Resolve()
	flag := t.omittedFlag(r.Body, result)
	if flag == "" {
		return signsIn(r.Body, result)
	}
	members := rawjson.Parse(r.Body)
	if len(members) > 0 && !slices.ContainsFunc(members, func(m rawjson.Member) bool { return declares(result, []byte(m.Name)) }) {
		return mayHaveFailed // It lacks the flag because it is not that message at all.
	}
	return signsIn(members.With(flag, []byte("false")).JSON(), result)
}

// omittedFlag returns the name of a flag of success that protobuf has left out for being false, or "".
func (t *Target) omittedFlag(body []byte, result *shape.Shape) string {
	if !t.omitsZeros(result) || rawjson.Kind(body) != '{' {
		return ""
	}
	for _, field := range slices.Concat(result.Fields, result.Hidden) {
		isFlag := memberKinds[fold(field.Name)] == flagMember && field.Shape.Kind() == "boolean"
		hasPresence := result.Role == shape.Message && result.Field(field.Name) != nil && !result.Requires(field.Name)
		if isFlag && !hasPresence && !isElsewhere(field.Name, body, false) {
			return field.Name
		}
	}
	return ""
}

func signsIn(body []byte, result *shape.Shape) signs {
	if rawjson.Kind(body) == 'f' && string(bytes.TrimSpace(body)) == "false" && result.Kind() != "boolean" {
		return saysFailed
	}
	var seen evidence
	for name, value := range rawjson.Members(body) {
		seen.add(name, value, result)
	}
	switch {
	case seen.falseFlag && seen.ownFlag && seen.id: // It may be a record's own, as that of a health check is.
		return mayHaveFailed
	case seen.falseFlag && seen.id && !seen.err && !seen.message: // A refusal gives a reason, and makes no ID.
		return saysFailed
	case seen.falseFlag:
		return saysRefused
	case seen.record && seen.hiddenError:
		return mayHaveFailed
	case seen.record:
		return noSigns
	case seen.err && !seen.data:
		return saysRefused
	case seen.failedState && !seen.data:
		return saysFailed
	case seen.err || seen.failedState || seen.failedCode:
		return mayHaveFailed
	}
	return noSigns
}

// evidence is what the members of one object show.
type evidence struct {
	// falseFlag is a flag of success that is false, and ownFlag reports that the result has a field for it.
	falseFlag, ownFlag bool
	// hiddenError is an error or errors for which the agent's result has no field.
	err, hiddenError                 bool
	failedState, failedCode, message bool
	// data is anything that stands against a plain refusal, and record is a value for a field of the result.
	id, data, record bool
}

func (e *evidence) add(member, value []byte, result *shape.Shape) {
	name := fold(string(member))
	kind := memberKinds[name]
	if name == "status" || name == "code" {
		number, err := strconv.ParseFloat(string(value), 64)
		e.failedCode = e.failedCode || string(value) == "false" || err == nil && number != 0 && (number < 200 || number >= 300)
	}
	switch {
	case kind == flagMember && string(value) == "false":
		e.falseFlag, e.ownFlag = true, declares(result, member)
	case kind == flagMember && string(value) == "true":
		e.data = true
	case rawjson.IsBlank(value):
	case kind == messageMember:
		e.message = true
	case kind == errorMember:
		// Some APIs send an error with the code 0 for a success, and others for an exception.
		e.err, e.data = true, e.data || string(rawjson.Parse(value).Get("code")) == "0"
		e.hiddenError = e.hiddenError || (name == "error" || name == "errors") && fieldFor(result, member) < 0
	case kind == stateMember && value[0] == '"':
		e.failedState = e.failedState || slices.Contains(failedStates, strings.ToLower(rawjson.Text(value)))
	case name == "status" && value[0] != '{':
		e.data = true
	default:
		e.id, e.data, e.record = e.id || name == "id", true, e.record || declares(result, member) && !isZero(value)
	}
}

// declares reports whether an object has a field for a member, even one that a rule hides.
func declares(object *shape.Shape, member []byte) bool {
	return fieldFor(object, member) >= 0 || isHidden(object, string(member))
}

// isPartOfSigns reports whether a member has one of the names that a failure is told with.
func isPartOfSigns(member []byte) bool {
	name := fold(string(member))
	return memberKinds[name] != dataMember || name == "id"
}

// isZero reports whether a value is blank, or is an object of such values, as Go writes a struct that was never filled.
func isZero(value []byte) bool {
	for _, member := range rawjson.Members(value) {
		if !isZero(member) {
			return false
		}
	}
	return value[0] == '{' || rawjson.IsBlank(value)
}

// showsSigns reports whether a result has a field in which an agent would read such a sign.
func showsSigns(result *shape.Shape) bool {
	object := result.Resolve()
	return object.Fields == nil && object.Kind() != "array" || slices.ContainsFunc(object.Fields, func(field shape.Field) bool {
		kind := memberKinds[fold(field.Name)]
		return kind != dataMember && kind != messageMember
	})
}
