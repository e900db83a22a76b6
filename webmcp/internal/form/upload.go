package form

import (
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// Uploads holds the JSON of each file that was posted, by the name of its control.
type Uploads map[string][]json.RawMessage

// ReadUploads reads the files that a request has for the object's fields, after [Submitted] has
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
		if !takesFiles(name) {
			continue
		}
		for _, header := range headers {
			encoded, err := encodeUpload(header)
			if err != nil {
				return nil, fmt.Errorf("the file of %s could not be read", name)
			}
			uploads[name] = append(uploads[name], encoded)
		}
	}
	return uploads, nil
}

func encodeUpload(header *multipart.FileHeader) (json.RawMessage, error) {
	content, err := header.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	data, err := io.ReadAll(content)
	if err != nil {
		return nil, err
	}
	return files.File{Name: header.Filename, MediaType: header.Header.Get("Content-Type"), Data: data}.EncodeBase64()
}
