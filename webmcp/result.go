package webmcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/effect"
	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
)

// A Result is how a call ended: with Data, or with an Error. Its JSON is the same
// for the agent, the page and an HTTP client:
//
//	{"success": true, "data": {"id": 7}}
//	{"success": false, "error": {"code": "NOT_FOUND", "message": "…"}}
type Result struct {
	Data  json.RawMessage
	Error *Error
	// Warning is set for a success with a problem: a write was done, but its data is null because it
	// could not be sent; or a route's reply did not fit the result; or the tool
	// runs in the page, and its input was only checked.
	Warning string
	// Location is the address that a successful call gave to [Navigate].
	Location string
	// Note is what a page has added for an agent, such as why it did not go to Location. Like Loading,
	// it is read from a result that has come through a browser, as in a test, and is never written.
	Note string
	// Loading reports that the page is going to another address.
	Loading bool
	// Replayed reports that this is the stored result of an earlier call with the
	// same idempotency key. It is not part of the JSON.
	Replayed bool
	// Cookies holds what [SetCookie] was given. It is not part of the JSON.
	Cookies []*http.Cookie

	// forPerson keeps each fault's keyword and limit in the JSON, where an agent has no use for them.
	forPerson bool
	// isQuestion marks the usual first answer to a page that asks the person. A browser would log its status as an error.
	isQuestion bool
	// clearSiteData has the values of that header, as a route sets it at a sign-out.
	clearSiteData []string
	// running describes the write that a poll has asked after, if it has yet to end.
	running *idempotency.Running
	// body, if it is not nil, is sent over HTTP in place of the result's own JSON.
	body []byte
}

func (r Result) httpBody() []byte {
	if r.body != nil {
		return r.body
	}
	return r.encode()
}

// Status returns the HTTP status that fits the result.
func (r Result) Status() int {
	switch {
	case r.Error == nil || r.isQuestion:
		return http.StatusOK
	case r.Error.Status >= 400 && r.Error.Status <= 599:
		return r.Error.Status
	}
	return cmp.Or(statuses[r.Error.Code], http.StatusUnprocessableEntity)
}

// MarshalJSON writes the result as the agent reads it.
func (r Result) MarshalJSON() ([]byte, error) { return r.encode(), nil }

// A wireError also says whether a failed call may have changed something: "partial" or "unknown".
type wireError struct {
	Error
	Effect string `json:"effect,omitempty"`
}

func (r Result) encode() []byte {
	if r.Error != nil {
		shown := wireError{Error: *r.Error}
		if e := r.Error.effect; e != effect.NotRun {
			shown.Effect = e.String()
		}
		if !r.forPerson {
			shown.Faults = nil
			for _, fault := range r.Error.Faults {
				shown.Faults = append(shown.Faults, schema.Fault{Path: fault.Path, Message: fault.Message})
			}
		}
		failure, _ := json.Marshal(shown) // strings and numbers always encode
		return append(append([]byte(`{"success":false,"error":`), failure...), '}')
	}
	out := append(make([]byte, 0, len(r.Data)+32), `{"success":true,"data":`...)
	out = append(out, r.Data...)
	if len(r.Data) == 0 {
		out = append(out, "null"...)
	}
	if r.Warning != "" {
		warning, _ := json.Marshal(r.Warning)
		out = append(append(out, `,"warning":`...), warning...)
	}
	if r.Location != "" {
		location, _ := json.Marshal(r.Location)
		out = append(append(out, `,"location":`...), location...)
	}
	return append(out, '}')
}

// UnmarshalJSON reads what [Result.MarshalJSON] writes, and what a page adds to that.
func (r *Result) UnmarshalJSON(data []byte) error {
	var wire struct {
		Success  *bool
		Data     json.RawMessage
		Error    *wireError
		Warning  string
		Location string
		Note     string
		Loading  bool
	}
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	if wire.Success == nil || *wire.Success != (wire.Error == nil) {
		return errors.New(`webmcp: not a result, which has "success" and either "data" or "error"`)
	}
	*r = Result{Data: wire.Data, Warning: wire.Warning, Location: wire.Location, Note: wire.Note, Loading: wire.Loading}
	if wire.Error != nil {
		r.Error = &wire.Error.Error
		r.Error.effect = effect.Parse(wire.Error.Effect)
	}
	return nil
}
