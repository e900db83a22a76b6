package route

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A formPart is one value of a form. Only a multipart body tells its media type.
type formPart struct {
	pair
	mediaType string
	// file, if it is not nil, stands in the place of the text.
	file *files.File
}

func (d *draft) formParts(form json.RawMessage, token pair) []formPart {
	var all []formPart
	if token.text != "" {
		all = append(all, formPart{pair: token})
	}
	if d.Method == http.MethodPatch && d.Read == nil {
		d.refuseClearing(form, d.Body.Field)
	}
	names, values := partsOf(form)
	for i, name := range names {
		member, isKnown := d.Body.Members[name]
		if !isKnown {
			member.Name, member.Style, member.Checkbox = name, Brackets, d.Read != nil && !d.Documented
		}
		if member.Checkbox && d.omitsFalse(within(d.Body.Field, name)) && string(values[i]) == "false" {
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
				all = append(all, formPart{pair: each, mediaType: cmp.Or(member.MediaType, JSON)})
			default:
				all = append(all, formPart{pair: each, mediaType: member.MediaType})
			}
		}
	}
	return all
}

// omitsFalse reports whether leaving out a checkbox tells the route that it is false. A route that
// keeps what a form lacks would leave it as it was.
func (d *draft) omitsFalse(field string) bool {
	return d.Method != http.MethodPatch && !d.options.AllSafeToOmit && !slices.Contains(d.options.SafeToOmit, field)
}

// refuseClearing refuses each null and empty list in a patch. A form can only leave those out, and the
// route would then keep the old value. An empty list passes in a member that is written as one text.
func (d *draft) refuseClearing(object json.RawMessage, path string) {
	for _, member := range rawjson.Parse(object) {
		at, written := within(path, member.Name), d.Body.Members[member.Name]
		switch isOneText := path == d.Body.Field && (written.Style == AsJSON || written.Style == Delimited && !written.Explode); {
		case rawjson.IsAbsent(member.Value), !isOneText && rawjson.Text(member.Value) == "[]" && member.Value[0] == '[':
			d.refuse(at, "cannot be cleared, since the site's form has no way to say so")
		case !isOneText:
			d.refuseClearing(member.Value, at)
		}
	}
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
		parts = append(parts, formPart{pair{name: member.Name}, cmp.Or(member.MediaType, file.MediaType), &file})
	}
	return parts
}

func holdsObjects(list json.RawMessage) bool {
	_, items := partsOf(list)
	return list[0] == '[' && len(items) > 0 && items[0][0] == '{'
}

func urlEncoded(parts []formPart) net.Buffers {
	form := url.Values{}
	for _, part := range parts {
		form.Add(part.name, part.text)
	}
	return net.Buffers{[]byte(form.Encode())}
}

// withoutFiles writes a multipart form for a transcript. It is URL-encoded, so that it is masked as any form is, and a file is only its size.
func withoutFiles(parts []formPart) []byte {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if part.file != nil {
			parts[i].text = fmt.Sprintf("%d bytes", len(part.file.Data))
		}
	}
	return urlEncoded(parts)[0]
}

// dispositionEscapes are those that a browser makes in the name of a part or of a file.
var dispositionEscapes = strings.NewReplacer(`\`, `\\`, `"`, "%22", "\r", "%0D", "\n", "%0A")

func multipartEncoded(parts []formPart) (body net.Buffers, mediaType string) {
	var framing bytes.Buffer
	writer := multipart.NewWriter(&framing)
	for _, part := range parts {
		disposition, content := `form-data; name="`+dispositionEscapes.Replace(part.name)+`"`, []byte(part.text)
		if part.file != nil {
			// A server takes a part with no file name for a plain value.
			disposition += `; filename="` + dispositionEscapes.Replace(cmp.Or(part.file.Name, "file")) + `"`
			content = part.file.Data
		}
		header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
		if part.mediaType != "" {
			header.Set("Content-Type", part.mediaType)
		}
		_, _ = writer.CreatePart(header) // a buffer takes everything
		body = append(body, bytes.Clone(framing.Bytes()), content)
		framing.Reset()
	}
	_ = writer.Close()
	return append(body, framing.Bytes()), writer.FormDataContentType()
}
