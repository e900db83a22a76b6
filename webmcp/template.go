package webmcp

import (
	"html/template"
	"strings"
)

// FuncMap returns functions for html/template. Each escapes what it writes, and
// fails the template on a tool, field or scope that the registry does not have.
// For other template libraries, see [Registry.ScopeAttributes].
//
//	{{webmcpScript "/webmcp/" .Nonce}}
//
// writes the endpoint's meta tag and the script tag, with a version that lets the
// browser cache the bundle for good. The nonce is optional.
//
//	<dialog {{webmcpScope "task" "taskId" .ID "milestoneId" .MilestoneChoices}}>
//
// writes the attributes of one or more scopes, with pairs of a field's name and either
// its value, for a field tagged from:"scope", or a slice of [Choice], for one tagged
// choices:"scope".
//
//	<a href="/tasks" {{webmcpOpens "tasks"}}>Tasks</a>
//
// makes a link or a button a view, which leads to one or more scopes. An agent can
// open it with the tool open_view.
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
	write := func(list attributes, err error) (template.HTMLAttr, error) { return list.html(), err }
	tags := template.Must(template.New("").Parse(scriptTemplate))
	return template.FuncMap{
		"webmcpScript": func(prefix string, nonce ...string) (template.HTML, error) {
			return r.scriptTags(tags, prefix, nonce)
		},
		"webmcpScope": func(scopes string, pairs ...any) (template.HTMLAttr, error) {
			return write(r.scopeAttributes(scopes, pairs...))
		},
		"webmcpOpens": func(scopes string) (template.HTMLAttr, error) { return write(r.opensAttributes(scopes)) },
		"webmcpForm":  func(tool string) (template.HTMLAttr, error) { return write(r.formAttributes(tool)) },
		"webmcpField": func(tool, name string) (template.HTMLAttr, error) { return write(r.fieldAttributes(tool, name)) },
		"webmcpOnce":  func() template.HTML { return template.HTML("<input " + onceAttributes().html() + ">") },
	}
}

// scriptTemplate is not parsed at start-up, which would link the parser into every server.
const scriptTemplate = `<meta name="webmcp-endpoint" content="{{.Prefix}}">` +
	`<script type="module" src="{{.Source}}"{{with .Nonce}} nonce="{{.}}"{{end}}></script>`

func (r *Registry) scriptTags(tags *template.Template, prefix string, nonce []string) (template.HTML, error) {
	b := r.loadBundle()
	if b == nil {
		return "", errNoBundle
	}
	var out strings.Builder
	prefix = strings.TrimSuffix(prefix, "/") + "/"
	err := tags.Execute(&out, struct{ Prefix, Source, Nonce string }{prefix, prefix + b.link(), strings.Join(nonce, "")})
	return template.HTML(out.String()), err // written by html/template
}
