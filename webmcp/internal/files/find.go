package files

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A Found is one file in a document.
type Found struct {
	// Path is as in a fault: attachments[1].
	Path string
	// Shape is the file's own. It is nil for a file in a value that no schema describes.
	Shape *shape.Shape
	JSON  json.RawMessage

	start int
}

// Find returns the files in a valid document that root describes, in order. Where the schema
// admits any value, it knows a file by the members that Encode writes.
func Find(root *shape.Shape, document []byte) []Found {
	f := finder{document: document, decoder: jsontext.NewDecoder(bytes.NewBuffer(document), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	_ = f.visit("", []*shape.Shape{root}) // the files before a syntax error are all that can be found
	return f.found
}

// A finder reads the document once. Package rawjson would read a large file again for each level around it.
type finder struct {
	document []byte
	decoder  *jsontext.Decoder
	found    []Found
}

// visit reads a value that its container gives some shapes, of which any may be nil.
func (f *finder) visit(path string, declared []*shape.Shape) error {
	kind := f.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		return f.decoder.SkipValue()
	}
	if _, err := f.decoder.ReadToken(); err != nil {
		return err
	}
	start := int(f.decoder.InputOffset()) - 1
	var shapes []*shape.Shape
	for _, s := range declared {
		alternatives := s.Alternatives(func(tag string) string { return tagValue(f.document[start:], tag) })
		shapes = append(shapes, slices.DeleteFunc(alternatives, func(s *shape.Shape) bool { return slices.Contains(shapes, s) })...)
	}
	var names []string
	for i := 0; f.decoder.PeekKind() != '}' && f.decoder.PeekKind() != ']'; i++ {
		var err error
		if kind == '[' {
			err = f.visit(path+"["+strconv.Itoa(i)+"]", itemShapes(shapes, i))
		} else {
			err = f.visitMember(path, shapes, &names)
		}
		if err != nil {
			return err
		}
	}
	if _, err := f.decoder.ReadToken(); err != nil {
		return err
	}
	found := Found{Path: path, JSON: f.document[start:f.decoder.InputOffset()], start: start}
	// A file holds only strings, so an object with another file inside it is not one.
	if holdsFile := len(f.found) > 0 && f.found[len(f.found)-1].start > start; holdsFile || kind == '[' {
		return nil
	}
	if i := slices.IndexFunc(shapes, Is); i >= 0 {
		found.Shape = shapes[i]
	}
	undescribed := !slices.ContainsFunc(shapes, func(s *shape.Shape) bool { return s.Fields != nil })
	if found.Shape != nil || undescribed && areWrittenMembers(names) {
		f.found = append(f.found, found)
	}
	return nil
}

// tagValue returns the text of a member of the object that a document begins with, or "".
func tagValue(document []byte, tag string) string {
	for name, value := range rawjson.Members(document) {
		if string(name) == tag {
			return rawjson.Text(value)
		}
	}
	return ""
}

func areWrittenMembers(names []string) bool {
	return len(names) == 3 && slices.Contains(names, "name") && slices.Contains(names, "mediaType") &&
		(slices.Contains(names, "data") || slices.Contains(names, "text"))
}

func (f *finder) visitMember(path string, shapes []*shape.Shape, names *[]string) error {
	token, err := f.decoder.ReadToken()
	if err != nil {
		return err
	}
	name := token.String()
	*names = append(*names, name)
	var inner []*shape.Shape
	for _, s := range shapes {
		if field := s.Field(name); field != nil {
			inner = append(inner, field)
			continue
		}
		inner = append(inner, s.AdditionalProperties)
		for _, pattern := range s.Patterns {
			inner = append(inner, pattern.Shape)
		}
	}
	if path != "" {
		name = path + "." + name
	}
	return f.visit(name, inner)
}

func itemShapes(shapes []*shape.Shape, index int) (inner []*shape.Shape) {
	for _, s := range shapes {
		if index < len(s.Tuple) {
			inner = append(inner, s.Tuple[index])
		} else {
			inner = append(inner, s.Items)
		}
	}
	return inner
}

// Replace returns the document with what replace returns in the place of each file.
func Replace(root *shape.Shape, document []byte, replace func(Found) json.RawMessage) json.RawMessage {
	found := Find(root, document)
	if len(found) == 0 {
		return document
	}
	var out []byte
	copied := 0
	for _, each := range found {
		out = append(append(out, document[copied:each.start]...), replace(each)...)
		copied = each.start + len(each.JSON)
	}
	return append(out, document[copied:]...)
}

// Summary returns the JSON of a file's name, media type and size, without its content.
func Summary(found Found) json.RawMessage {
	f, size, _ := decode(found.JSON, false) // one that cannot be read is summarised as empty
	summary, _ := json.Marshal(struct {
		Name      string `json:"name"`
		MediaType string `json:"mediaType"`
		Bytes     int    `json:"bytes"`
	}{f.Name, f.MediaType, size}) // strings and numbers always encode
	return summary
}
