package webmcp

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Tool makes the struct that embeds it a tool, whose other fields are the input.
// These tags go on the embedded field:
//
//	name         required: 1 to 128 of A-Z a-z 0-9 _ . -
//	description  required: what the tool does, written for a model
//	title        a name for people
//	hints        any of readonly, untrusted, consequential, debugging
//	scope        offered while any of these scopes is active; without it, always
//	confirm      "true": the person approves an agent's call in a dialog
//	form         offered by a <form>, which the agent submits ("auto") or only fills ("review")
//
// An input field tagged from:"scope" is hidden from agents and filled in by the
// page from its scope's values. Package schema describes the other field tags.
type Tool struct{}

var (
	toolTags = []string{"name", "description", "title", "hints", "scope", "confirm", "form"}
	tagPair  = regexp.MustCompile(`^ *([^\s:"]+):("(?:[^"\\]|\\.)*")`)
)

// declare reads what the tags of an input type say.
func declare(t reflect.Type) (ManifestTool, error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	embed, ok := reflect.StructField{}, false
	if t.Kind() == reflect.Struct {
		embed, ok = t.FieldByName("Tool")
		for f := range t.Fields() { // it may be embedded under an alias
			if f.Type == reflect.TypeFor[Tool]() {
				embed, ok = f, true
			}
		}
	}
	if !ok || !embed.Anonymous || embed.Type != reflect.TypeFor[Tool]() {
		return ManifestTool{}, errors.New("it is not a struct that embeds webmcp.Tool; add the field webmcp.Tool `name:\"…\" description:\"…\"`")
	}
	tags, err := readToolTags(embed.Tag)
	if err != nil {
		return ManifestTool{}, fmt.Errorf("field Tool: %w", err)
	}
	info := ManifestTool{Form: tags["form"], Definition: Definition{
		Name: tags["name"], Title: tags["title"], Description: tags["description"],
		Scopes: splitList(tags["scope"]), Confirm: tags["confirm"] == "true",
	}}
	if info.Hints, err = readHints(tags["hints"]); err != nil {
		return info, fmt.Errorf("field Tool: %w", err)
	}
	if info.ScopeFields, err = scopeFields(t, true, map[reflect.Type]bool{}); err != nil {
		return info, err
	}
	switch {
	case !slices.Contains([]string{"", "true"}, tags["confirm"]):
		err = errors.New(`write confirm:"true", or remove the tag`)
	case !slices.Contains([]string{"", "auto", "review"}, info.Form):
		err = errors.New(`write form:"auto" to let the agent submit the form, or form:"review" to leave that to the person`)
	case info.Form != "" && info.Confirm:
		err = errors.New(`a form has no confirmation dialog; use form:"review" and remove the confirm tag`)
	case info.Form != "" && len(info.Scopes) > 0:
		err = errors.New("a form's tool is offered while the form is in the page; remove the scope tag")
	case len(info.ScopeFields) > 0 && len(info.Scopes) == 0 && info.Form == "":
		err = fmt.Errorf("the field %q comes from a scope, but the tool has none; add a scope tag", info.ScopeFields[0])
	default:
		err = info.check()
	}
	if err != nil {
		return info, fmt.Errorf("field Tool: %w", err)
	}
	return info, nil
}

// readToolTags is strict where reflect.StructTag drops mistakes in silence.
func readToolTags(tag reflect.StructTag) (map[string]string, error) {
	tags := map[string]string{}
	for rest := strings.TrimRight(string(tag), " "); rest != ""; {
		m := tagPair.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf(`the tag cannot be read from %.30q on; write key:"value" pairs on one line, with spaces between them`, rest)
		}
		key := m[1]
		value, err := strconv.Unquote(m[2])
		_, twice := tags[key]
		switch {
		case err != nil:
			return nil, fmt.Errorf("the %s tag is not a valid Go string; double each backslash", key)
		case twice:
			return nil, fmt.Errorf("the %s tag appears twice; merge the two", key)
		case !slices.Contains(toolTags, key) && (key != "json" || value != "-"):
			return nil, fmt.Errorf("unknown tag %q; use %s", key, strings.Join(toolTags, ", "))
		}
		tags[key], rest = value, rest[len(m[0]):]
	}
	return tags, nil
}

func readHints(list string) (Hints, error) {
	var h Hints
	flags := map[string]*bool{"readonly": &h.ReadOnly, "untrusted": &h.Untrusted, "consequential": &h.Consequential, "debugging": &h.Debugging}
	for _, name := range splitList(list) {
		if flags[name] == nil {
			return h, fmt.Errorf("unknown hint %q; use readonly, untrusted, consequential or debugging, with commas between them", name)
		}
		*flags[name] = true
	}
	return h, nil
}

func splitList(list string) []string {
	var items []string
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// scopeFields returns the JSON names of the fields tagged from:"scope", which
// must be at the top of the input.
func scopeFields(t reflect.Type, top bool, seen map[reflect.Type]bool) ([]string, error) {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, t.Kind()) && !seen[t] {
		seen[t], t = t.Name() != "", t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return nil, nil
	}
	seen[t] = true
	var names []string
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch from, tagged := f.Tag.Lookup("from"); {
		case !tagged:
			inner, err := scopeFields(f.Type, top && f.Anonymous && name == "", seen)
			if err != nil {
				return nil, err
			}
			names = append(names, inner...)
		case from != "scope":
			return nil, fmt.Errorf(`field %s: write from:"scope", or remove the tag`, f.Name)
		case !top || !f.IsExported() || f.Tag.Get("json") == "-":
			return nil, fmt.Errorf(`field %s: from:"scope" works on the tool's own JSON fields only; move the field there`, f.Name)
		case name == "":
			names = append(names, f.Name)
		default:
			names = append(names, name)
		}
	}
	return names, nil
}
