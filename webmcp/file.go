package webmcp

import (
	"fmt"

	"github.com/invopop/jsonschema"

	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// A File is a file or an image, anywhere in a tool's input or result. Its JSON has the content
// either in base64 or, for text, as it is:
//
//	{"name": "logo.png", "mediaType": "image/png", "data": "iVBORw0KGgo…"}
//	{"name": "notes.txt", "mediaType": "text/plain", "text": "Call Ada."}
//
// These tags go on a field that holds one file or several:
//
//	maxBytes:"5000000"           the size limit of each; the tool's [Limits] grow to make room
//	accept:"image/*,text/csv"    the media types that an input may have, as in HTML
//
// Without maxBytes, a file must fit within the registry's limit for a whole input or result.
// A [Trace] has a file's name, media type and size, and never its content.
type File struct {
	// Name has no directories when it comes from an input, but is otherwise the sender's text.
	Name string
	// MediaType, such as image/png, is the sender's claim and proves nothing about Data. If it
	// is left out, it is worked out from the name or else from the content.
	MediaType string
	Data      []byte
}

// String gives the file's name, media type and size, so that an error or a log line that prints
// an input does not hold its content.
func (f File) String() string {
	return fmt.Sprintf("%q (%s, %d bytes)", f.Name, f.MediaType, len(f.Data))
}

// MarshalJSON writes a text file's content as text, and any other's as data.
func (f File) MarshalJSON() ([]byte, error) { return files.File(f).Encode() }

// UnmarshalJSON reads either form. The member data may also be a data: URL in base64.
func (f *File) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	decoded, err := files.Decode(data)
	*f = File(decoded)
	return err
}

// JSONSchema describes the JSON of a file.
func (File) JSONSchema() *jsonschema.Schema { return files.Schema() }
