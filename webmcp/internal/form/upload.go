package form

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// Uploads holds each file that was posted, by the name of its control.
type Uploads map[string][]*multipart.FileHeader

// ReadUploads finds the files that a request has for the object's fields, after [Submitted] has
// parsed it. Other files stay in the request for whoever has it next.
func ReadUploads(object *shape.Shape, req *http.Request) (Uploads, error) {
	takesFiles := func(name string) bool {
		control, ok := Find(object, name)
		return ok && files.Held(control.Shape) != nil
	}
	// Without the right encoding a browser posts only the name of a chosen file.
	for name := range req.PostForm {
		if req.PostForm.Get(name) != "" && takesFiles(name) {
			return nil, fmt.Errorf(`%s is a file, so the form needs enctype="multipart/form-data" and a control of type="file"`, name)
		}
	}
	uploads := Uploads{}
	if req.MultipartForm == nil {
		return uploads, nil
	}
	for name, headers := range req.MultipartForm.File {
		if takesFiles(name) {
			uploads[name] = headers
		}
	}
	return uploads, nil
}

// encode writes an input in one buffer, into which each file is read as base64.
func (u Uploads) encode(input map[string]any) (json.RawMessage, error) {
	var out bytes.Buffer
	size := 0
	for _, headers := range u {
		for _, header := range headers {
			size += base64.StdEncoding.EncodedLen(int(header.Size)) + roomForTheRest
		}
	}
	out.Grow(size)
	err := writeJSON(&out, input)
	return out.Bytes(), err
}

// roomForTheRest is left beside each file, so that a usual form's other values do not make the buffer grow.
const roomForTheRest = 16 << 10

// writeJSON is json.Marshal for a value that may hold uploads. Its only errors are theirs.
func writeJSON(out *bytes.Buffer, value any) (err error) {
	switch value := value.(type) {
	case *multipart.FileHeader:
		return writeUpload(out, value)
	case []*multipart.FileHeader:
		out.WriteByte('[')
		for i, header := range value {
			separate(out, i)
			err = cmp.Or(err, writeUpload(out, header))
		}
		out.WriteByte(']')
	case map[string]any:
		out.WriteByte('{')
		for i, name := range slices.Sorted(maps.Keys(value)) {
			separate(out, i)
			out.Write(append(jsonOf(name), ':'))
			err = cmp.Or(err, writeJSON(out, value[name]))
		}
		out.WriteByte('}')
	default:
		out.Write(jsonOf(value))
	}
	return err
}

func separate(out *bytes.Buffer, position int) {
	if position > 0 {
		out.WriteByte(',')
	}
}

func jsonOf(value any) []byte {
	text, _ := json.Marshal(value) // a form has only values that encode
	return text
}

func writeUpload(out *bytes.Buffer, header *multipart.FileHeader) error {
	fmt.Fprintf(out, `{"name":%s,"mediaType":%s,"data":"`, jsonOf(header.Filename), jsonOf(header.Header.Get("Content-Type")))
	encoder := base64.NewEncoder(base64.StdEncoding, out)
	content, err := header.Open()
	if err == nil {
		_, err = io.Copy(encoder, content)
		err = cmp.Or(err, content.Close(), encoder.Close())
	}
	if err != nil {
		return fmt.Errorf("the file %.60q could not be read", header.Filename)
	}
	out.WriteString(`"}`)
	return nil
}
