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
	"slices"
)

// encode writes an input in one buffer, into which each file is read as base64.
func encode(input map[string]any, fileSizes []int64) (json.RawMessage, error) {
	var out bytes.Buffer
	size := 0
	for _, fileSize := range fileSizes {
		size += base64.StdEncoding.EncodedLen(int(fileSize)) + roomForTheRest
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
	case []any:
		out.WriteByte('[')
		for i, item := range value {
			separate(out, i)
			err = cmp.Or(err, writeJSON(out, item))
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
