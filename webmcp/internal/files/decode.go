package files

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"strings"
	"unicode"

	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

const (
	maxNameLength = 255
	// headLength is as much of a file as it takes to tell its type.
	headLength = 512
)

var errNotAFile = errors.New("a file is an object with a name, and either data or text")

// Decode reads a file's JSON. Its errors are fit for the sender, and never quote the content.
func Decode(data []byte) (File, error) {
	f, _, err := decode(data, true)
	return f, err
}

// decode returns a file and its size. Unless it is asked for the whole, the file's Data may be only its head.
func decode(data []byte, whole bool) (f File, size int, err error) {
	members, err := membersOf(data)
	if err != nil {
		return File{}, 0, errNotAFile
	}
	name := string(members["name"])
	f = File{Name: name[strings.LastIndexAny(name, `/\`)+1:], MediaType: string(members["mediaType"])}
	switch encoded, text := members["data"], members["text"]; {
	case f.Name == "." || f.Name == ".." || len(f.Name) > maxNameLength || strings.ContainsFunc(f.Name, unicode.IsControl):
		err = errors.New("the name must be a file's name, of at most 255 bytes and with no control characters")
	case encoded == nil && text == nil:
		err = errors.New("the file has no content; give data in base64, or text")
	case len(encoded) > 0 && len(text) > 0:
		err = errors.New("give the content as either data or text, not both")
	case len(encoded) > 0:
		size, err = f.readBase64(encoded, whole)
	case whole:
		f.Data, size = append([]byte{}, text...), len(text)
	default:
		f.Data, size = text, len(text)
	}
	if err != nil {
		return File{}, 0, err
	}
	if f.MediaType == "" {
		f.MediaType = f.guessType()
	}
	bare, parameters, err := mime.ParseMediaType(f.MediaType)
	if err != nil || !strings.Contains(bare, "/") || strings.Contains(bare, "*") || len(f.MediaType) > maxNameLength {
		return File{}, 0, errors.New("mediaType must be a media type, such as image/png")
	}
	f.MediaType = mime.FormatMediaType(bare, parameters)
	return f, size, nil
}

// membersOf returns the strings of a file's JSON. One with no escapes is not copied.
func membersOf(data []byte) (map[string][]byte, error) {
	members := map[string][]byte{}
	for name, value := range rawjson.Members(data) {
		switch kind := rawjson.Kind(value); {
		case kind == '"':
			members[string(name)] = rawjson.Unquote(value)
		case kind != 'n' && isMember(string(name)):
			return nil, errNotAFile
		}
	}
	if rawjson.Kind(data) != '{' {
		return nil, errNotAFile
	}
	return members, nil
}

// readBase64 takes either alphabet, with or without padding, alone or in a data: URL. It returns the file's size.
func (f *File) readBase64(text []byte, whole bool) (int, error) {
	if header, rest, found := bytes.Cut(text, []byte(";base64,")); found && bytes.HasPrefix(header, []byte("data:")) {
		f.MediaType, text = cmp.Or(f.MediaType, string(header[len("data:"):])), rest
	}
	encoding := base64.RawStdEncoding.Strict()
	if bytes.IndexByte(text, '-') >= 0 || bytes.IndexByte(text, '_') >= 0 {
		encoding = base64.RawURLEncoding.Strict()
	}
	digits := bytes.TrimRight(text, "=\r\n")
	count, padding := len(digits)-bytes.Count(digits, []byte("\n"))-bytes.Count(digits, []byte("\r")), bytes.Count(text[len(digits):], []byte("="))
	size := encoding.DecodedLen(count)
	var err error
	if whole {
		f.Data, err = encoding.AppendDecode([]byte{}, digits)
	} else {
		f.Data, err = io.ReadAll(io.LimitReader(base64.NewDecoder(encoding, bytes.NewReader(digits)), headLength))
	}
	if err != nil || padding > 0 && padding != (4-count%4)%4 {
		return 0, errors.New("data is not base64, or a part of it is lost; send it again whole, or for plain text use text in its place")
	}
	return size, nil
}
