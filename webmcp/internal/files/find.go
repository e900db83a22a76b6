package files

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/shape"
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
	_ = f.visit("", expand(nil, root)) // the files before a syntax error are all that can be found
	return f.found
}

type finder struct {
	document []byte
	decoder  *jsontext.Decoder
	found    []Found
}

// expand adds s to shapes, with every shape that may describe the same value.
func expand(shapes []*shape.Shape, s *shape.Shape) []*shape.Shape {
	if s == nil || slices.Contains(shapes, s) {
		return shapes
	}
	shapes = expand(append(shapes, s), s.Ref)
	for _, other := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf) {
		shapes = expand(shapes, other)
	}
	return shapes
}

func (f *finder) visit(path string, shapes []*shape.Shape) error {
	kind := f.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		return f.decoder.SkipValue()
	}
	if _, err := f.decoder.ReadToken(); err != nil {
		return err
	}
	start := int(f.decoder.InputOffset()) - 1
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
			inner = expand(inner, field)
			continue
		}
		inner = expand(inner, s.Others)
		for _, pattern := range s.Patterns {
			inner = expand(inner, pattern.Shape)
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
			inner = expand(inner, s.Tuple[index])
		} else {
			inner = expand(inner, s.Items)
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
	f, _ := Decode(found.JSON) // one that cannot be read is summarised as empty
	summary, _ := json.Marshal(struct {
		Name      string `json:"name"`
		MediaType string `json:"mediaType"`
		Bytes     int    `json:"bytes"`
	}{f.Name, f.MediaType, len(f.Data)}) // strings and numbers always encode
	return summary
}
