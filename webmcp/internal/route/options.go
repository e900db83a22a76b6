package route

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// Options are what a tool's options say about its route. The zero value is a JSON API's.
type Options struct {
	// MediaType, if it is set, is that of the body.
	MediaType string
	// Headers are fields that go into headers.
	Headers []Parameter
	// TokenField is a field of the form that is filled from the caller's cookie TokenCookie.
	TokenField, TokenCookie string
	// MergeFrom is the pattern of the route that reads the record which the body is merged into.
	MergeFrom string
	// SafeToOmit has the paths of the fields that an update may leave out. AllSafeToOmit stands for every field.
	SafeToOmit    []string
	AllSafeToOmit bool

	// ReadReply, if it is not nil, returns the JSON of a success, or a [Refusal]. With nil and nil it
	// leaves a response that is not 2xx to be classified as usual.
	ReadReply func(*Response) ([]byte, error)
	// AcceptsRedirect takes a redirect after a write as success, unless it leads to one of SignInPages.
	AcceptsRedirect bool
	SignInPages     []string
	// Refusal matches the complaints in a response whose status says that all is well.
	Refusal *regexp.Regexp
	// Text matches the parts of a page whose text is the result.
	Text *regexp.Regexp
	// PageText is the function of that name. It is set with Text, so that no other program links an HTML tokenizer.
	PageText func(parts *regexp.Regexp, page []byte) (text string, found bool)
	// ReturnedHeaders are the headers of the response that go into the result.
	ReturnedHeaders []string
}

// Apply changes the mapping as the options say, and checks it against the tool's input.
func (m *Mapping) Apply(o *Options, input *shape.Shape) error {
	if err := m.checkBodyOptions(o); err != nil {
		return err
	}
	for _, header := range o.Headers {
		if fieldAt(input, header.Field) == nil {
			return fmt.Errorf("the header %s is to hold %q, which is not a field; use one of %q", header.Name, header.Field, fieldNames(input))
		}
		m.Parameters = append(m.Parameters, header)
	}
	if m.Body != nil {
		if err := m.Body.fit(o, input); err != nil {
			return err
		}
	}
	isCookie := func(name string) bool { return http.CanonicalHeaderKey(name) == "Set-Cookie" }
	if slices.ContainsFunc(o.ReturnedHeaders, isCookie) {
		return fmt.Errorf("the cookies that %s sets are for the browser, and are never shown to an agent; remove Set-Cookie", m)
	}
	if err := m.chooseRead(o, input); err != nil {
		return err
	}
	m.index(o)
	return m.check(input)
}

func (o *Options) sendsForm() bool { return o.MediaType == Form || o.MediaType == Multipart }

// checkBodyOptions refuses the options that are about a body, if the request has none.
func (m *Mapping) checkBodyOptions(o *Options) error {
	const remedy = `%s has no body, so %s would do nothing; remove the option, or name the field that is the body after the path, as in "DELETE /tasks {ids}"`
	switch namesQuery := o.MediaType == Form && m.NamesByTags; {
	case m.Body != nil:
	case o.TokenField != "":
		return fmt.Errorf(remedy, m, "SendCSRFToken")
	case o.MediaType != "" && !namesQuery:
		return fmt.Errorf(remedy, m, "sending it as "+o.MediaType)
	}
	return nil
}
