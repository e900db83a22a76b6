package webmcp

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// The options in this file are for HandleRoute, NewRoute, and packages openapi and protobuf. Any other tool refuses them.

// SendForm sends a route's body as a URL-encoded form, in place of JSON. A field goes by
// the name in its form tag if it has one, in the query too. A list repeats its name, the members of an object
// are written as address[city], and a bool that is false is left out, as a checkbox is.
func SendForm() ToolOption {
	return func(t *tool) { t.routeOptions().MediaType = route.Form }
}

// SendMultipart is like [SendForm], for a route that reads multipart/form-data.
func SendMultipart() ToolOption {
	return func(t *tool) { t.routeOptions().MediaType = route.Multipart }
}

// SendAs sets the media type of a route's body. With "application/json", a DELETE sends its fields in
// the body and not the query, and a [File] is sent inside the JSON, as the base64 of its content. With a type
// that is neither JSON nor a form, such as "text/xml", the body is one string or one file, as it is:
//
//	webmcp.HandleRoute[Import, Feeds](r, "POST /import {opml}", mux, webmcp.SendAs("text/xml"))
func SendAs(mediaType string) ToolOption {
	return mustOption("SendAs", notEmpty(mediaType), func(t *tool) { t.routeOptions().MediaType = mediaType })
}

// MergeFrom is for a route that replaces a whole record. Each call first reads the record by the
// pattern, from the same handler, applies the agent's fields to it as a JSON merge patch, and sends
// the whole. So a field that is left out stays, null clears one, and a list is replaced. An item
// keeps what the agent cannot see if it has the same "id" as before, or is otherwise unchanged.
//
//	webmcp.HandleRoute[Task, Task](r, "PUT /api/tasks/{id}", mux, webmcp.MergeFrom("GET /api/tasks/{id}"))
//
// If the read fails, or lacks a field that the route takes, nothing is sent. A read cannot give a
// secret or a file, so such a field must be required, or declared [SafeToOmit].
//
// Updates of one record run one at a time within a process. A strong ETag is sent back in If-Match,
// which guards against other processes too.
func MergeFrom(pattern string) ToolOption {
	return mustOption("MergeFrom", notEmpty(pattern), func(t *tool) { t.routeOptions().MergeFrom = pattern })
}

// SafeToOmit says that leaving these fields out of a PUT loses nothing, since the route keeps their values.
// With no paths, it means every field, as for a PUT that creates, acts or upserts; an OpenAPI operation then does
// not read its record first. The paths are written as in [schema.Omit].
//
//	webmcp.SafeToOmit("password", "webhooks.secret")
//
// Every other field of a PUT must be required, or come from the read of [MergeFrom], or the declaration
// fails. In a PATCH, the same holds for the fields of a list's items that the agent cannot see.
// A field that is safe to omit has no default, since that would overwrite its value. A path may also name
// a field that only the result has. It is then not sent back from the read, which suits a route that rejects unknown fields.
func SafeToOmit(paths ...string) ToolOption {
	return func(t *tool) {
		options := t.routeOptions()
		options.SafeToOmit, options.AllSafeToOmit = append(options.SafeToOmit, paths...), options.AllSafeToOmit || len(paths) == 0
	}
}

func notEmpty(arguments ...string) error {
	if len(arguments) == 0 || slices.Contains(arguments, "") {
		return errors.New("with an empty argument it would do nothing; give it a value, or remove the option")
	}
	return nil
}

// SendHeader puts a field of the input, named as in JSON, into a header of the route's request.
// A header that says who is calling or from where, such as Cookie, Authorization, Host or
// X-Forwarded-For, is refused: the route always gets the caller's own. So is a call that would replace
// a header which the page or a proxy has set.
func SendHeader(header, field string) ToolOption {
	return func(t *tool) {
		options := t.routeOptions()
		options.Headers = append(options.Headers, route.Parameter{Field: field, Name: header, In: route.InHeader, Style: route.Simple})
	}
}

// SendCSRFToken fills a field of the route's form from one of the caller's cookies, for
// middleware that compares the two, as echo's does. The registry has by then made its own
// check that the call did not come from another site.
func SendCSRFToken(field, cookie string) ToolOption {
	return mustOption("SendCSRFToken", notEmpty(field, cookie), func(t *tool) {
		options := t.routeOptions()
		options.TokenField, options.TokenCookie = field, cookie
	})
}

// AcceptRedirect takes a redirect after a write as success, unless it leads to one of the
// sign-in pages or below one. Each is a path, or the URL of another site. An Out that is a
// string gets the redirect's location without its query; otherwise use struct{}.
//
// With no pages given, a redirect to one that looks like a sign-in page is [CodeOutcomeUnknown].
// A page in place of the redirect usually means that the form was refused. It is reported as
// [CodeOutcomeUnknown], unless [RefusedWhen] matches it.
func AcceptRedirect(signInPages ...string) ToolOption {
	return func(t *tool) {
		options := t.routeOptions()
		options.AcceptsRedirect, options.SignInPages = true, append(options.SignInPages, signInPages...)
	}
}

// RefusedWhen is for a route that answers bad input with 200 and the form again. A response
// that the regular expression matches is [CodeInvalidInput], and the text of the first group that
// took part in each match is the message. Match markup, which people's own text cannot imitate once it is
// escaped. With [AcceptRedirect], the page that the redirect leads to is read too, for its flash
// messages. It panics if the expression does not compile.
//
//	webmcp.RefusedWhen(`<p class="error">([^<]*)`)
func RefusedWhen(expression string) ToolOption {
	refusal, err := regexp.Compile(expression)
	return mustOption(fmt.Sprintf("RefusedWhen(%q)", expression), err, func(t *tool) { t.routeOptions().Refusal = refusal })
}

// ReturnText is for a route that answers with a page. The result, which must be a string, is the
// text of each match of the regular expression, or of the first group that took part in it. It is what
// a person would see: hidden elements are dropped, a row of a table is a line with | between its cells,
// a control's value or tick is in brackets, and a link is followed by its address, without any
// parameter that may be a token. If nothing matches, the result is empty and has a warning.
// It panics if the expression does not compile.
//
//	webmcp.ReturnText(`(?s)<main.*</main>`)
func ReturnText(expression string) ToolOption {
	text, err := regexp.Compile(expression)
	return mustOption(fmt.Sprintf("ReturnText(%q)", expression), err, func(t *tool) { t.routeOptions().Text, t.route.PageText = text, route.PageText })
}

// A Reply is a route's response, as [ReadReply] is given it. Do not change its header or its body.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// ReadReply says what a route's replies mean, for an API that wraps them in an envelope of its own.
// read sees each one, also that of the read for [MergeFrom], and returns:
//
//   - the JSON for the result, if the request succeeded;
//   - an [*Error], if it was refused and changed nothing;
//   - any other error, if the reply shows neither. A write's outcome is then unknown, and the error is logged;
//   - nil and nil, to leave a reply that is not 2xx to the SDK. For a 2xx, that is a success with no data.
//
// All the tools of an API can share one such option. It panics if read is nil.
func ReadReply(read func(reply Reply) ([]byte, error)) ToolOption {
	if read == nil {
		panic("webmcp: ReadReply: the function is nil")
	}
	return func(t *tool) {
		t.routeOptions().ReadReply = func(r *route.Response) ([]byte, error) {
			data, err := read(Reply{Status: r.Status, Header: r.Header, Body: r.Body})
			switch refusal, _ := errors.AsType[*Error](err); {
			case refusal != nil:
				return nil, route.Refusal{Code: string(refusal.Code), Err: refusal}
			case isFailure(err):
				return nil, err
			}
			return data, nil
		}
	}
}

// ReturnHeaders adds headers of the route's response to the result, which then has the form
//
//	{"body": …, "headers": {"Link": "</todos?page=2>; rel=\"next\""}}
func ReturnHeaders(names ...string) ToolOption {
	return mustOption("ReturnHeaders", notEmpty(names...), func(t *tool) {
		options := t.routeOptions()
		options.ReturnedHeaders = append(options.ReturnedHeaders, names...)
	})
}

// routeOptions returns the options of the tool's route, and makes them if there are none yet.
func (t *tool) routeOptions() *route.Options {
	if t.route == nil {
		t.route = &route.Options{}
	}
	return t.route
}
