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

// Shape returns a new shape of a file.
func Shape() *shape.Shape {
	text := func(description string) *shape.Shape { return shape.Of("string").Set("description", description) }
	file := shape.Object().Set("description", "A file.")
	file.Role = shape.File
	file.AddField("name", text("Such as notes.txt."), true)
	file.AddField("mediaType", text("Such as image/png."), false)
	file.AddField("data", text("The content in base64. A file has either data or text."), false)
	file.AddField("text", text("The content of a text file, as it is."), false)
	return file
}

// Schema returns the same for a JSONSchema method.
func Schema() *jsonschema.Schema {
	s := &jsonschema.Schema{Extras: map[string]any{shape.RoleKeyword: shape.File}}
	_ = s.UnmarshalJSON(Shape().Document()) // it has only keywords that the type knows
	return s
}

func isMember(name string) bool {
	return name == "name" || name == "mediaType" || name == "data" || name == "text"
}

// Is reports whether s describes a file. It does not look through a choice of null.
func Is(s *shape.Shape) bool { return s.Role == shape.File }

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
