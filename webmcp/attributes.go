package webmcp

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/form"
)

// ScopeAttributes returns, as plain data, the attributes that webmcpScope writes, for templ,
// gomponents or any other way of making HTML. Each function of [Registry.FuncMap] has such a method.
//
//	r.ScopeAttributes("task", "taskId", task.ID)
//
// Every value is a string that has not been escaped, and is "" for an attribute such as required.
// These methods panic where the function would fail its template.
func (r *Registry) ScopeAttributes(scopes string, pairs ...any) map[string]any {
	return r.Attributes("webmcpScope", append([]any{scopes}, pairs...)...)
}

// OpensAttributes returns the attributes of a link or a button that leads to some scopes.
func (r *Registry) OpensAttributes(scopes string) map[string]any {
	return r.Attributes("webmcpOpens", scopes)
}

// FormAttributes returns the attributes of a tool's form.
func (r *Registry) FormAttributes(tool string) map[string]any {
	return r.Attributes("webmcpForm", tool)
}

// FieldAttributes returns the attributes of the control for one of a tool's fields.
func (r *Registry) FieldAttributes(tool, field string) map[string]any {
	return r.Attributes("webmcpField", tool, field)
}

// OnceAttributes returns the attributes of the input element that webmcpOnce writes.
func (r *Registry) OnceAttributes() map[string]any {
	return r.Attributes("webmcpOnce")
}

// ScriptAttributes returns the attributes of a script element that loads the bundle of the
// registry at prefix. The nonce may be empty.
func (r *Registry) ScriptAttributes(prefix, nonce string) map[string]any {
	return r.Attributes("webmcpScript", prefix, nonce)
}

// Attributes is [Registry.ScopeAttributes] and the methods like it, by the name and arguments of a
// function of [Registry.FuncMap]. Prefer those, whose arguments the compiler checks.
func (r *Registry) Attributes(function string, args ...any) map[string]any {
	list, err := r.attributesOf(function, args)
	must(function, err)
	byName := make(map[string]any, len(list))
	for _, each := range list {
		byName[each.name] = each.value
	}
	return byName
}

func (r *Registry) attributesOf(function string, args []any) (attributes, error) {
	var texts []string // the arguments up to the first that is not a string
	for _, arg := range args {
		text, ok := arg.(string)
		if !ok {
			break
		}
		texts = append(texts, text)
	}
	takes := func(count int) bool { return len(args) == count && len(texts) == count }
	switch {
	case function == "webmcpScope" && len(texts) > 0:
		return r.scopeAttributes(texts[0], args[1:]...)
	case function == "webmcpOpens" && takes(1):
		return r.opensAttributes(texts[0])
	case function == "webmcpForm" && takes(1):
		return r.formAttributes(texts[0])
	case function == "webmcpField" && takes(2):
		return r.fieldAttributes(texts[0], texts[1])
	case function == "webmcpScript" && (takes(1) || takes(2)):
		return r.scriptAttributes(texts[0], strings.Join(texts[1:], ""))
	case function == "webmcpOnce" && takes(0):
		return onceAttributes(), nil
	}
	return nil, errors.New("FuncMap has no function with this name and these arguments")
}

// attributes are those of one element, in the order that they are written.
type attributes []attribute

type attribute struct{ name, value string }

// with adds pairs of names and values, leaving out those with no value.
func (a attributes) with(pairs ...string) attributes {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			a = append(a, attribute{pair[0], pair[1]})
		}
	}
	return a
}

// withFlag adds an attribute that has no value, if it is set.
func (a attributes) withFlag(name string, set bool) attributes {
	if !set {
		return a
	}
	return append(a, attribute{name: name})
}

func (a attributes) html() template.HTMLAttr {
	written := make([]string, len(a))
	for i, each := range a {
		written[i] = each.name
		if each.value != "" {
			written[i] += `="` + template.HTMLEscapeString(each.value) + `"`
		}
	}
	return template.HTMLAttr(strings.Join(written, " ")) // escaped above
}

var errNoBundle = errors.New("the registry has no bundle; pass the generated files to SetBundle")

func (r *Registry) scriptAttributes(prefix, nonce string) (attributes, error) {
	b := r.loadBundle()
	if b == nil {
		return nil, errNoBundle
	}
	prefix = strings.TrimSuffix(prefix, "/") + "/"
	return attributes{}.with("type", "module", "src", prefix+b.link(), "data-webmcp-endpoint", prefix, "nonce", nonce), nil
}

// scopeFieldsOf returns the fields that some scopes fill in, and those that they give choices to.
func (r *Registry) scopeFieldsOf(scopes string) (filled, chosen []string, err error) {
	tools := r.all()
	for scope := range strings.FieldsSeq(scopes) {
		if !slices.ContainsFunc(tools, func(t *tool) bool { return slices.Contains(t.Scopes, scope) }) {
			return nil, nil, fmt.Errorf("no tool has the scope %q", scope)
		}
		for _, t := range tools {
			if slices.Contains(t.Scopes, scope) {
				filled = append(filled, t.ScopeFields...)
			}
			if slices.Contains(t.Scopes, scope) || len(t.Scopes) == 0 {
				chosen = append(chosen, t.ChoiceFields...)
			}
		}
	}
	return filled, chosen, nil
}

func (r *Registry) scopeAttributes(scopes string, pairs ...any) (attributes, error) {
	filled, chosen, err := r.scopeFieldsOf(scopes)
	if err != nil {
		return nil, err
	}
	values, choices := map[string]any{}, map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		name, _ := pair[0].(string)
		list, isChoices := pair[len(pair)-1].([]Choice)
		switch {
		case len(pair) == 2 && isChoices && slices.Contains(chosen, name):
			choices[name] = append([]Choice{}, list...) // never null
		case isChoices:
			return nil, fmt.Errorf(`the scope %q gives choices to the fields %q; tag %q with choices:"scope"`, scopes, chosen, name)
		case len(pair) == 2 && slices.Contains(filled, name):
			values[name] = pair[1]
		case slices.Contains(chosen, name):
			return nil, fmt.Errorf("give the choices of %q as a []webmcp.Choice", name)
		default:
			return nil, fmt.Errorf("give pairs of a name and a value; the scope %q fills the fields %q", scopes, filled)
		}
	}
	valuesJSON, valuesErr := objectOrNothing(values)
	choicesJSON, choicesErr := objectOrNothing(choices)
	list := attributes{}.with("data-webmcp-scope", scopes, "data-webmcp-values", valuesJSON, "data-webmcp-choices", choicesJSON)
	return list, errors.Join(valuesErr, choicesErr)
}

func objectOrNothing(members map[string]any) (string, error) {
	if len(members) == 0 {
		return "", nil
	}
	encoded, err := json.Marshal(members)
	return string(encoded), err
}

func (r *Registry) opensAttributes(scopes string) (attributes, error) {
	_, _, err := r.scopeFieldsOf(scopes)
	return attributes{{"data-webmcp-opens", scopes}}, err
}

func (r *Registry) formAttributes(name string) (attributes, error) {
	t := r.lookup(name)
	if t == nil || t.Form == "" {
		return nil, fmt.Errorf(`no tool named %q is tagged form:"auto" or form:"review"`, name)
	}
	description := t.Description
	if t.Form == "review" {
		description += " " + reviewNotice
	}
	list := attributes{}.with("toolname", t.Name, "tooltitle", t.Title, "tooldescription", description)
	if t.TakesFiles {
		list = list.with("enctype", "multipart/form-data")
	}
	return list.withFlag("toolautosubmit", t.Form == "auto"), nil
}

// reviewNotice tells an agent why its call does not return, which no host does.
const reviewNotice = "This only fills in the form. The call waits until the person submits it, so ask them to."

func onceAttributes() attributes {
	return attributes{}.with("type", "hidden", "name", form.OnceControl, "value", rand.Text())
}

func (r *Registry) fieldAttributes(tool, name string) (attributes, error) {
	t := r.lookup(tool)
	if t == nil {
		return nil, fmt.Errorf("there is no tool named %q", tool)
	}
	control, ok := form.Find(t.input, name)
	if !ok {
		return nil, fmt.Errorf("the tool %q has no field %q", tool, name)
	}
	rule := func(keyword string) string { return string(control.Shape.Keyword(keyword)) }
	list := attributes{}.with("name", name, "toolparamdescription", control.Description,
		"min", rule("minimum"), "max", rule("maximum"), "minlength", rule("minLength"), "maxlength", rule("maxLength"))
	kind := control.Shape.Kind()
	if kind == "number" {
		list = list.with("step", "any")
	}
	if file := files.Held(control.Shape); file != nil {
		list = list.with("type", "file", "accept", strings.Join(t.inputFiles.Of(file).Accept, ",")).withFlag("multiple", kind == "array")
	}
	// On a checkbox, required would mean "must be ticked".
	return list.withFlag("required", control.Required && kind != "boolean" && kind != "array"), nil
}
