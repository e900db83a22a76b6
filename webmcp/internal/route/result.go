package route

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// This file makes a result from a response that means success.

// Decode reads a response into a Go value.
func Decode[Out any](t *Target, c Call, output *schema.Output[Out], r *Response) (out Out, err error) {
	if r, err = t.content(c, r); err != nil {
		return out, err
	}
	text, wantsText := any(&out).(*string)
	switch kind := rawjson.Kind(r.Body); {
	case wantsText && r.Location != "":
		*text, _, _ = strings.Cut(r.Location, "?")
	case wantsText && (!r.SaysJSON() || kind != '"' && kind != 'n' || !r.isJSON()):
		*text, err = r.Text()
	case files.Is(t.ResultShape) && !r.DescribesFile():
		var file json.RawMessage
		if file, err = r.File().Encode(); err == nil {
			out, err = output.Decode(file)
		}
	case kind == 0 || isEmptyObject(t.ResultShape.Resolve()):
		t.warnOfMissing(c, r, nil)
	default:
		if out, err = output.Decode(r.Body); err == nil {
			t.warnOfMissing(c, r, r.Body)
		}
	}
	if err != nil {
		return out, t.undecodable(r, fmt.Errorf("reading it into a %T: %w", out, err))
	}
	return out, nil
}

// DecodeJSON is [Decode] for an operation that a document describes.
func (t *Target) DecodeJSON(c Call, r *Response) (json.RawMessage, error) {
	r, err := t.content(c, r)
	if err != nil {
		return nil, err
	}
	result, err := t.Result(r)
	switch {
	case err != nil:
		return nil, t.undecodable(r, err)
	case t.Response != nil:
		t.warnOfMissing(c, r, r.Body)
	default:
		t.warnOfMissing(c, r, result)
	}
	return result, nil
}

// content returns the response, or one whose body is the text that the options pick out of its page.
func (t *Target) content(c Call, r *Response) (*Response, error) {
	switch {
	case r.Truncated:
		return nil, t.tooLarge(c)
	case t.Options.Text == nil || r.Location != "" || r.isDeclared:
		return r, nil
	}
	text, found := t.Options.PageText(t.Options.Text, r.Body)
	if !found {
		c.Warn("The site's page has nothing of what this tool reads. There may be nothing to show, or it may be another page, such as one to sign in.")
	}
	body, _ := json.Marshal(text) // a string always encodes
	return &Response{Status: r.Status, Header: http.Header{"Content-Type": {JSON}}, Body: body}, nil
}

// warnOfMissing logs the fields that a response's JSON fails to give, and tells the agent not to trust them.
func (t *Target) warnOfMissing(c Call, r *Response, body []byte) {
	missing := missingFields(body, cmp.Or(t.Response, t.ResultShape), t.Mapping.Protocol)
	if len(missing) == 0 {
		return
	}
	fields := fmt.Sprintf("%.200s", strings.Join(missing, ", "))
	id := c.Report(fmt.Errorf("the response of %s does not fit the tool's result: it has no %s, and was %s. Match the result's type or document to the route's JSON: "+
		"mark with omitempty what the route may leave out, and make a pointer of what may be null", t.Mapping, fields, r.outline()))
	c.Warn("The call succeeded, but the site's reply did not have these fields, so do not rely on them: " + fields + " (ID " + id + ").")
}

func cannotReturn(r *Response) *Error {
	return errorf(CodeInternal, "The site answered with %.80s, in a form that this tool cannot return. Only the site can fix that.", r.MediaType())
}

func (t *Target) undecodable(r *Response, cause error) error {
	failure := cannotReturn(r)
	failure.Cause = fmt.Errorf("%s answered %s: %w", t.Mapping, r.outline(), cause)
	return failure
}

func (t *Target) tooLarge(c Call) error {
	return errorf(CodeResultTooLarge, "The site's reply is larger than the limit of %d bytes. Ask for less.", t.responseLimit(c))
}
