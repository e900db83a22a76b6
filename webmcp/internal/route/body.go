package route

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// shapeIn returns the shape of the value that the body is made from.
func (b *Body) shapeIn(input *shape.Shape) *shape.Shape {
	if b.Field == "" {
		return input
	}
	return cmp.Or(fieldAt(input, b.Field), &shape.Shape{}).Resolve() // a rule may have left the field out
}

// fit chooses the body's media type, and notes which of its members are files.
func (b *Body) fit(o *Options, input *shape.Shape) error {
	content := b.shapeIn(input)
	b.MediaType, b.isFile = cmp.Or(o.MediaType, b.MediaType), files.Is(content)
	if IsJSON(o.MediaType) && files.In(content) {
		b.isFile, b.withFiles = false, content
	}
	switch {
	case b.isFile:
		return nil
	case o.MediaType != "" && !IsJSON(b.MediaType) && !b.isForm() && content.Kind() != "string":
		return fmt.Errorf(`a body of the type %s is one string or one file; name that field after the path, as in "POST /import {text}"`, b.MediaType)
	case b.MediaType == "" && files.In(content):
		b.MediaType = Multipart
	case b.MediaType == "":
		b.MediaType = JSON
	}
	if o.TokenField != "" && !b.isForm() {
		return fmt.Errorf("the CSRF token %q is a field of a form; add SendForm or SendMultipart", o.TokenField)
	}
	if b.isForm() && content.Kind() != "object" && b.Field != "" && fieldAt(input, b.Field) != nil && content.AnyOf == nil {
		return fmt.Errorf("the field %q is not an object, so it cannot be sent as a form", b.Field)
	}
	if b.isForm() && content.Fields == nil && files.In(content) {
		return fmt.Errorf("the field %q has a file inside a choice or a map, which a form has no name for", b.Field)
	}
	for _, field := range content.Fields {
		if !b.isForm() || !files.In(field.Shape) {
			continue
		}
		value := field.Shape.Resolve()
		if b.MediaType != Multipart {
			return fmt.Errorf("the field %q holds a file, which a URL-encoded form cannot; use SendMultipart", field.Name)
		} else if !files.Is(cmp.Or(value.Items, value).Resolve()) {
			return fmt.Errorf("the field %q has a file inside it, which a form has no name for; use a field that is a file or a list of files", field.Name)
		}
		member := b.Members[field.Name]
		member.Name, member.holdsFiles = cmp.Or(member.Name, field.Name), true
		b.Members[field.Name] = member
	}
	return nil
}

func (b *Body) isForm() bool { return b.MediaType == Form || b.MediaType == Multipart }

// takesOtherFields reports whether the body is made of all the fields that are not parameters.
func (m *Mapping) takesOtherFields() bool { return m.Body != nil && m.Body.Field == "" }

// otherFields returns the fields that the mapping does not name.
func (m *Mapping) otherFields(fields rawjson.Object) rawjson.Object {
	isPlaced := func(field rawjson.Member) bool { return m.placed[field.Name] }
	if !slices.ContainsFunc(fields, isPlaced) {
		return fields
	}
	return slices.DeleteFunc(slices.Clone(fields), isPlaced)
}

// bodyIn returns the JSON that the body is made from, or nil.
func (m *Mapping) bodyIn(fields rawjson.Object) json.RawMessage {
	if m.takesOtherFields() {
		return m.otherFields(fields).JSON()
	}
	return lookUp(fields, m.Body.Field)
}

// writeBody gives the request its body and its Content-Type.
func (d *draft) writeBody(value json.RawMessage) {
	token := d.csrfToken()
	if token.name == "" && (value == nil || d.Body.IsOptional && string(value) == "{}") {
		return
	}
	if d.Method == http.MethodDelete && (d.Body.Field != "" || string(value) != "{}") {
		d.refuseEmptyFilters(d.Body.Field, value)
	}
	mediaType, body := d.Body.MediaType, &d.request.body
	switch {
	case d.Body.isFile:
		file := d.readFile(d.Body.Field, value)
		if mediaType == "" || strings.Contains(mediaType, "*") {
			mediaType = file.MediaType
		}
		*body = net.Buffers{file.Data}
	case mediaType == Form:
		*body = urlEncoded(d.formParts(value, token))
	case mediaType == Multipart:
		parts := d.formParts(value, token)
		*body, mediaType = multipartEncoded(parts)
		d.request.text = withoutFiles(parts)
	case d.Body.withFiles != nil:
		*body = net.Buffers{files.Replace(d.Body.withFiles, value, func(found files.Found) json.RawMessage {
			content, _ := json.Marshal(d.readFile(d.Body.Field, found.JSON).Data) // bytes always encode
			return content
		})}
	case IsJSON(mediaType):
		*body = net.Buffers{value}
	default:
		*body = net.Buffers{[]byte(rawjson.Text(value))}
	}
	if !d.Body.isFile && d.Body.withFiles == nil && d.Body.MediaType != Multipart {
		d.request.text = (*body)[0]
	}
	d.request.Header["Content-Type"] = []string{mediaType}
}

// csrfToken returns the field of a form that repeats the caller's CSRF cookie, or the zero pair.
func (d *draft) csrfToken() pair {
	token := pair{name: d.options.TokenField}
	if token.name != "" {
		if cookie, err := (&http.Request{Header: d.request.Header}).Cookie(d.options.TokenCookie); err == nil {
			token.text = cookie.Value
		}
	}
	return token
}

func (d *draft) readFile(field string, value json.RawMessage) files.File {
	file, err := files.Decode(value)
	if err != nil {
		d.refuse(field, err.Error())
	}
	return file
}

// refuseEmptyFilters refuses each empty list, object and string in what a DELETE sends. Many routes
// read a filter that has no values as no filter, and then delete everything.
func (d *draft) refuseEmptyFilters(path string, value json.RawMessage) {
	names, parts := partsOf(value)
	switch kind := rawjson.Kind(value); {
	case string(value) == `""`, len(parts) == 0 && (kind == '[' || kind == '{'):
		d.refuse(path, emptyFilter)
	case kind == '{':
		for i, name := range names {
			d.refuseEmptyFilters(within(path, name), parts[i])
		}
	case kind == '[':
		for i, item := range parts {
			d.refuseEmptyFilters(path+"["+strconv.Itoa(i)+"]", item)
		}
	}
}
