// Package files holds the JSON form of webmcp.File, and finds the files in a document.
package files

import (
	"cmp"
	"encoding/base64"
	"mime"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A File is webmcp.File.
type File struct {
	Name      string
	MediaType string
	Data      []byte
}

// contentTitle marks a schema as a file's. It is on a member, where a field's tags cannot
// change it. Package jsgen and its runtime know a file by it too.
const contentTitle = "File content"

// Schema returns the schema of a file.
func Schema() *jsonschema.Schema {
	members := jsonschema.NewProperties()
	members.Set("name", &jsonschema.Schema{Type: "string", Description: "Such as notes.txt."})
	members.Set("mediaType", &jsonschema.Schema{Type: "string", Description: "Such as image/png."})
	members.Set("data", &jsonschema.Schema{Type: "string", Title: contentTitle, Description: "The content in base64. A file has either data or text."})
	members.Set("text", &jsonschema.Schema{Type: "string", Description: "The content of a text file, as it is."})
	return &jsonschema.Schema{
		Type: "object", Description: "A file.", Properties: members, Required: []string{"name"}, AdditionalProperties: jsonschema.FalseSchema,
	}
}

// Is reports whether s describes a file. It does not look through a choice of null.
func Is(s *shape.Shape) bool {
	content := s.Field("data")
	return content != nil && string(content.Keyword("title")) == `"`+contentTitle+`"`
}

// In reports whether a value that s describes may hold a file.
func In(s *shape.Shape) bool {
	for each := range s.All() {
		if Is(each) {
			return true
		}
	}
	return false
}

type wire struct {
	Name      string  `json:"name"`
	MediaType string  `json:"mediaType"`
	Data      *string `json:"data,omitzero"`
	Text      *string `json:"text,omitzero"`
}

// Encode returns the file's JSON.
func (f File) Encode() ([]byte, error) {
	w := wire{Name: f.Name, MediaType: cmp.Or(f.MediaType, f.guessType())}
	if isText(w.MediaType) && utf8.Valid(f.Data) && !hasControlBytes(f.Data) {
		w.Text = new(string(f.Data))
	} else {
		w.Data = new(base64.StdEncoding.EncodeToString(f.Data))
	}
	return jsonv2.Marshal(w, jsontext.AllowInvalidUTF8(true))
}

func isText(mediaType string) bool {
	bare := BareType(mediaType)
	return strings.HasPrefix(bare, "text/") || bare == "application/json" || bare == "application/xml"
}

// hasControlBytes reports whether JSON would write some byte as six.
func hasControlBytes(data []byte) bool {
	for _, b := range data {
		if b < ' ' && b != '\n' && b != '\r' && b != '\t' {
			return true
		}
	}
	return false
}

// BareType returns a media type in lower case, without its parameters.
func BareType(mediaType string) string {
	bare, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(bare))
}

func (f File) guessType() string {
	return BareType(cmp.Or(mime.TypeByExtension(path.Ext(f.Name)), http.DetectContentType(f.Data)))
}
