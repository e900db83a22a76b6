package route

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
)

// A Reply is a response that means success.
type Reply struct {
	Header http.Header
	// Body is empty for a redirect, whose own body is only a link.
	Body []byte
	// Location is where a redirect leads, and is otherwise empty.
	Location string
}

// NewReply reads a successful response. It refuses one that was cut short.
func NewReply(response *recorder.Response, location string) (Reply, error) {
	switch {
	case location != "":
		return Reply{Header: response.Header(), Location: location}, nil
	case response.Truncated:
		return Reply{}, fmt.Errorf("it is larger than %d bytes", len(response.Body))
	}
	return Reply{Header: response.Header(), Body: response.Body}, nil
}

// SaysJSON reports whether the reply's Content-Type is a kind of JSON.
func (r Reply) SaysJSON() bool { return strings.Contains(r.Header.Get("Content-Type"), "json") }

// IsPage reports whether the reply is HTML.
func (r Reply) IsPage() bool {
	mediaType := r.Header.Get("Content-Type")
	if mediaType == "" {
		mediaType = http.DetectContentType(r.Body) // as a server would
	}
	return len(r.Body) > 0 && Essence(mediaType) == "text/html"
}

// IsUnwanted reports whether the reply is a page or text that a result with no fields has no use for.
func (r Reply) IsUnwanted(o *Options, result *shape.Shape) bool {
	return o.expectsPages() && result.Fields != nil && len(result.Fields) == 0 && !json.Valid(r.Body)
}

// AsText returns a reply whose body is the text that the options pick out of this one's page,
// and reports whether they found any part of it.
func (r Reply) AsText(o *Options) (_ Reply, found bool) {
	text, found := o.PageText(r.Body)
	body, _ := json.Marshal(text) // a string always encodes
	return Reply{Header: http.Header{"Content-Type": {JSON}}, Body: body}, found
}

// WithHeaders puts a result beside those of the named headers that the reply has.
func (r Reply) WithHeaders(names []string, result json.RawMessage) json.RawMessage {
	headers := map[string]string{}
	for _, name := range names {
		if values := r.Header.Values(name); len(values) > 0 {
			headers[name] = strings.Join(values, ", ")
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // a Link is full of < and >
	_ = encoder.Encode(headers)  // strings always encode
	return fmt.Appendf(nil, `{"body":%s,"headers":%s}`, result, strings.TrimSpace(text.String()))
}

// SchemaWithHeaders returns the schema of what [Reply.WithHeaders] makes of a result.
func SchemaWithHeaders(names []string, result *shape.Shape) json.RawMessage {
	body := result.Rewrite(func(_ *shape.Shape, keyword string, value json.RawMessage) json.RawMessage {
		if rest, isLocal := strings.CutPrefix(string(value), `"#`); keyword == "$ref" && isLocal {
			return json.RawMessage(`"#/properties/body` + rest)
		}
		return value
	})
	headers := map[string]any{}
	for _, name := range names {
		headers[name] = map[string]string{"type": "string"}
	}
	properties, _ := json.Marshal(headers) // strings always encode
	return fmt.Appendf(nil, `{"type":"object","properties":{"body":%s,"headers":{"type":"object","properties":%s}},"required":["body","headers"]}`, body, properties)
}
