package webmcp

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// Tool makes the struct that embeds it a tool, whose other fields are the input.
// These tags go on the embedded field:
//
//	name         required: 1 to 128 of A-Z a-z 0-9 _ . -
//	description  what the tool does, written for a model; with webmcp-gen -comments, the type's doc comment will do
//	title        a name for people
//	hints        any of readonly, untrusted, consequential, debugging
//	scope        offered while any of these scopes is active; without it, always
//	confirm      "true": the person approves an agent's call in a dialog
//	form         offered by a <form>, which the agent submits ("auto") or only fills ("review")
//
// An input field tagged from:"scope" is hidden from agents and filled in by the
// page from its scope's values. One tagged from:"person" is hidden too, and on an agent's call the page
// asks the person for it. One tagged choices:"scope" gets its present
// choices from a scope; see [Choice]. Package schema describes the other field tags.
type Tool struct{}

var toolTags = []string{"name", "description", "title", "hints", "scope", "confirm", "form"}

// declare reads what the tags on an input type's embedded [Tool] say.
func declare(input reflect.Type) (ManifestTool, error) {
	embedded, ok := embeddedTool(input)
	if !ok {
		return ManifestTool{}, errors.New("it is not a struct that embeds webmcp.Tool; add the field webmcp.Tool `name:\"…\" description:\"…\"`, or name the tool with webmcp.Named")
	}
	info, err := readToolTags(embedded.Tag)
	if err != nil {
		return info, fmt.Errorf("field Tool: %w", err)
	}
	return info, nil
}

func embeddedTool(t reflect.Type) (reflect.StructField, bool) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return reflect.StructField{}, false
	}
	isTool := func(f reflect.StructField) bool { return f.Anonymous && f.Type == reflect.TypeFor[Tool]() }
	for f := range t.Fields() { // under an alias, it has another name
		if isTool(f) {
			return f, true
		}
	}
	promoted, _ := t.FieldByName("Tool")
	return promoted, isTool(promoted)
}

func readToolTags(tag reflect.StructTag) (ManifestTool, error) {
	keys, err := shape.TagKeys(tag)
	if err != nil {
		return ManifestTool{}, err
	}
	for _, key := range keys {
		if !slices.Contains(toolTags, key) && (key != "json" || tag.Get(key) != "-") {
			return ManifestTool{}, fmt.Errorf("unknown tag %q; use %s", key, strings.Join(toolTags, ", "))
		}
	}
	hints, err := readHints(tag.Get("hints"))
	info := ManifestTool{Form: tag.Get("form"), Definition: Definition{
		Name: tag.Get("name"), Title: tag.Get("title"), Description: tag.Get("description"),
		Hints: hints, Scopes: splitList(tag.Get("scope")), Confirm: tag.Get("confirm") == "true",
	}}
	switch {
	case err != nil:
	case tag.Get("confirm") != "" && !info.Confirm:
		err = errors.New(`write confirm:"true", or remove the tag`)
	case !slices.Contains([]string{"", "auto", "review"}, info.Form):
		err = errors.New(`write form:"auto" to let the agent submit the form, or form:"review" to leave that to the person`)
	}
	return info, err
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
