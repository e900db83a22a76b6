package webmcp

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/form"
)

// FuncMap returns functions for html/template. Each escapes what it writes, and
// fails the template on a tool, field or scope that the registry does not have.
//
//	{{webmcpScript "/webmcp/" .Nonce}}
//
// writes the endpoint's meta tag and the script tag, with a version that lets the
// browser cache the bundle for good. The nonce is optional.
//
//	<dialog {{webmcpScope "task" "taskId" .ID}}>
//
// writes the attributes of one or more scopes, with pairs of names and values for
// fields tagged from:"scope".
//
//	<form method="post" {{webmcpForm "add_todo"}}>
//	<input {{webmcpField "add_todo" "title"}}>
//
// write the attributes that make a form a tool, and a control's name, description
// and bounds. See [Registry.FormHandler].
//
//	{{webmcpOnce}}
//
// inside a form writes a hidden control that is new each time. Posting that form
// again with the same values, as a double click does, then gets the first result
// and does not repeat the write.
func (r *Registry) FuncMap() template.FuncMap {
	return template.FuncMap{
		"webmcpScript": r.scriptTags,
		"webmcpScope":  r.scopeAttributes,
		"webmcpForm":   r.formAttributes,
		"webmcpField":  r.fieldAttributes,
		"webmcpOnce":   onceControl,
	}
}

// attributes writes pairs of names and values, leaving out those with no value.
func attributes(pairs ...string) template.HTMLAttr {
	var written []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			written = append(written, pair[0]+`="`+template.HTMLEscapeString(pair[1])+`"`)
		}
	}
	return template.HTMLAttr(strings.Join(written, " ")) // escaped above
}

var scriptTemplate = template.Must(template.New("").Parse(
	`<meta name="webmcp-endpoint" content="{{.Prefix}}">` +
		`<script type="module" src="{{.Prefix}}tools.js?v={{.Version}}"{{with .Nonce}} nonce="{{.}}"{{end}}></script>`))

func (r *Registry) scriptTags(prefix string, nonce ...string) (template.HTML, error) {
	b := r.loadBundle()
	if b == nil {
		return "", errors.New("the registry has no bundle; pass the generated files to SetBundle")
	}
	var out strings.Builder
	err := scriptTemplate.Execute(&out, struct{ Prefix, Version, Nonce string }{strings.TrimSuffix(prefix, "/") + "/", b.version, strings.Join(nonce, "")})
	return template.HTML(out.String()), err // written by html/template
}

func (r *Registry) scopeAttributes(scopes string, pairs ...any) (template.HTMLAttr, error) {
	var fields []string
	for scope := range strings.FieldsSeq(scopes) {
		known := false
		for _, t := range r.all() {
			if slices.Contains(t.Scopes, scope) {
				known, fields = true, append(fields, t.ScopeFields...)
			}
		}
		if !known {
			return "", fmt.Errorf("no tool has the scope %q", scope)
		}
	}
	if len(pairs) == 0 {
		return attributes("data-webmcp-scope", scopes), nil
	}
	values := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		name, _ := pair[0].(string)
		if len(pair) < 2 || !slices.Contains(fields, name) {
			return "", fmt.Errorf("give pairs of a name and a value; the scope %q fills the fields %q", scopes, fields)
		}
		values[name] = pair[1]
	}
	encoded, err := json.Marshal(values)
	return attributes("data-webmcp-scope", scopes, "data-webmcp-values", string(encoded)), err
}

func (r *Registry) formAttributes(name string) (template.HTMLAttr, error) {
	t := r.lookup(name)
	if t == nil || t.Form == "" {
		return "", fmt.Errorf(`no tool named %q is tagged form:"auto" or form:"review"`, name)
	}
	description, autosubmit := t.Description, template.HTMLAttr(" toolautosubmit")
	if t.Form == "review" {
		description, autosubmit = t.Description+" "+reviewNotice, ""
	}
	return attributes("toolname", t.Name, "tooltitle", t.Title, "tooldescription", description) + autosubmit, nil
}

// reviewNotice tells an agent why its call does not return, which no host does.
const reviewNotice = "This only fills in the form. The call waits until the person submits it, so ask them to."

func onceControl() template.HTML {
	return template.HTML(`<input type="hidden" name="` + form.OnceControl + `" value="` + rand.Text() + `">`) // letters and digits
}

func (r *Registry) fieldAttributes(tool, name string) (template.HTMLAttr, error) {
	t := r.lookup(tool)
	if t == nil {
		return "", fmt.Errorf("there is no tool named %q", tool)
	}
	control, ok := form.Find(t.input, name)
	if !ok {
		return "", fmt.Errorf("the tool %q has no field %q", tool, name)
	}
	rule := func(keyword string) string { return string(control.Shape.Keyword(keyword)) }
	written := attributes("name", name, "toolparamdescription", control.Description,
		"min", rule("minimum"), "max", rule("maximum"), "minlength", rule("minLength"), "maxlength", rule("maxLength"))
	kind := control.Shape.Kind()
	if kind == "number" {
		written += ` step="any"`
	}
	if control.Required && kind != "boolean" && kind != "array" { // on a checkbox it would mean "must be ticked"
		written += " required"
	}
	return written, nil
}
