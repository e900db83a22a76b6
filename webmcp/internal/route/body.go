package route

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// shapeIn returns the shape of the value that the body is made from.
func (b *Body) shapeIn(input *shape.Shape) *shape.Shape {
	if b.Field == "" {
		return input
	}
	return valueOf(cmp.Or(fieldAt(input, b.Field), &shape.Shape{})) // a rule may have left the field out
}

// fit settles the body's media type, and notes which of its members are files.
func (b *Body) fit(o *Options, input *shape.Shape) error {
	content := b.shapeIn(input)
	b.MediaType, b.isFile = cmp.Or(o.MediaType, b.MediaType), files.Is(content)
	switch {
	case b.isFile:
		return nil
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
		value := valueOf(field.Shape)
		if b.MediaType != Multipart {
			return fmt.Errorf("the field %q holds a file, which a URL-encoded form cannot; use SendMultipart", field.Name)
		} else if !files.Is(valueOf(cmp.Or(value.Items, value))) {
			return fmt.Errorf("the field %q has a file inside it, which a form has no name for; use a field that is a file or a list of files", field.Name)
		}
		member := b.Members[field.Name]
		member.Name, member.holdsFiles = cmp.Or(member.Name, field.Name), true
		b.Members[field.Name] = member
	}
	return nil
}

func (b *Body) isForm() bool { return b.MediaType == Form || b.MediaType == Multipart }

// writeBody returns the body, and sets its Content-Type. A form also gets the token, if that has a name.
func (d *draft) writeBody(token pair) ([]byte, error) {
	if d.Body == nil {
		return nil, nil
	}
	value := lookUp(d.fields, d.Body.Field)
	if d.Body.Field == "" {
		value, _ = json.Marshal(d.otherFields()) // they have just been parsed
	}
	if value == nil && token.name == "" {
		return nil, nil
	}
	d.header.Set("Content-Type", d.Body.MediaType)
	switch {
	case d.Body.isFile:
		file := d.readFile(d.Body.Field, value)
		if d.Body.MediaType == "" || strings.Contains(d.Body.MediaType, "*") {
			d.header.Set("Content-Type", file.MediaType)
		}
		return file.Data, nil
	case IsJSON(d.Body.MediaType):
		return value, nil
	case d.Body.MediaType == Form:
		form := url.Values{}
		for _, part := range d.formParts(value, token) {
			form.Add(part.name, part.text)
		}
		return []byte(form.Encode()), nil
	case d.Body.MediaType == Multipart:
		return d.writeMultipart(d.formParts(value, token))
	}
	return []byte(textOf(value)), nil
}

// A formPart is one value of a form. Only a multipart body tells its media type.
type formPart struct {
	pair
	mediaType string
	// fileName is set only for a file.
	fileName string
}

func (d *draft) readFile(field string, value json.RawMessage) files.File {
	file, err := files.Decode(value)
	if err != nil {
		d.refuse(field, err.Error())
	}
	return file
}

// fileParts returns a part for a file, or for each in a list.
func (d *draft) fileParts(member Member, value json.RawMessage) []formPart {
	each := []json.RawMessage{value}
	if value[0] == '[' {
		_, each = partsOf(value)
	}
	var parts []formPart
	for _, value := range each {
		file := d.readFile(member.Field, value)
		// A server takes a part with no file name for a plain value.
		parts = append(parts, formPart{pair{member.Name, string(file.Data)}, file.MediaType, cmp.Or(file.Name, "file")})
	}
	return parts
}

func (d *draft) formParts(form json.RawMessage, token pair) []formPart {
	var all []formPart
	if token.text != "" {
		all = append(all, formPart{pair: token})
	}
	names, values := partsOf(form)
	for i, name := range names {
		member, isKnown := d.Body.Members[name]
		if !isKnown {
			member.Name, member.Style = name, Brackets
		}
		if member.Checkbox && string(values[i]) == "false" {
			continue
		}
		member.Field = strings.TrimPrefix(d.Body.Field+"."+name, ".")
		if member.holdsFiles {
			all = append(all, d.fileParts(member, values[i])...)
			continue
		}
		d.checkDelimiters(member.Parameter, values[i])
		for _, each := range d.pairs(member.Parameter, values[i]) {
			switch {
			case token.name != "" && each.name == token.name: // the token is never the agent's to give
			case member.Style == AsJSON || member.Style == Delimited && member.Explode && holdsObjects(values[i]):
				all = append(all, formPart{pair: each, mediaType: JSON})
			default:
				all = append(all, formPart{pair: each})
			}
		}
	}
	return all
}

func holdsObjects(list json.RawMessage) bool {
	_, items := partsOf(list)
	return list[0] == '[' && len(items) > 0 && items[0][0] == '{'
}

// dispositionEscapes are those that a browser makes in the name of a part or of a file.
var dispositionEscapes = strings.NewReplacer(`\`, `\\`, `"`, "%22", "\r", "%0D", "\n", "%0A")

func (d *draft) writeMultipart(parts []formPart) ([]byte, error) {
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	for _, part := range parts {
		disposition := `form-data; name="` + dispositionEscapes.Replace(part.name) + `"`
		if part.fileName != "" {
			disposition += `; filename="` + dispositionEscapes.Replace(part.fileName) + `"`
		}
		header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
		if part.mediaType != "" {
			header.Set("Content-Type", part.mediaType)
		}
		content, err := writer.CreatePart(header)
		if err != nil {
			return nil, err
		}
		_, _ = content.Write([]byte(part.text)) // a buffer takes everything
	}
	d.header.Set("Content-Type", writer.FormDataContentType())
	err := writer.Close()
	return body.Bytes(), err
}
