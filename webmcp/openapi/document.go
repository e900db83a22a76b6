package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/oasdiff/yaml"
)

// An object is a JSON object. Its methods return the zero value for a member that is
// absent or of another type.
type object map[string]any

func asObject(value any) object {
	members, _ := value.(map[string]any)
	return members
}

func (o object) object(name string) object { return asObject(o[name]) }

func (o object) text(name string) string {
	text, _ := o[name].(string)
	return text
}

func (o object) list(name string) []any {
	items, _ := o[name].([]any)
	return items
}

// A document is the whole text as plain values. The parser is given only an excerpt of it at
// a time, since it reads all that it is given, and fails as a whole.
type document struct {
	root      object
	isSwagger bool
	// sharedIDs says of each operationId whether more than one operation has it.
	sharedIDs map[string]bool
	paths     pathTree
}

func readDocument(text []byte) (*document, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var value any
	jsonErr := jsonv2.Unmarshal(text, &value, jsontext.AllowInvalidUTF8(true))
	if errors.Is(jsonErr, jsontext.ErrDuplicateName) {
		jsonErr = json.Unmarshal(text, &value) // it keeps the last, as most tools do
	}
	if jsonErr != nil {
		value = nil
		_, yamlErr := yaml.Unmarshal(text, &value, yaml.DecodeOpts{DisableTimestamps: true})
		if yamlErr != nil && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
			return nil, fmt.Errorf("the document is not valid JSON: %w", jsonErr)
		} else if yamlErr != nil {
			return nil, fmt.Errorf("the document is neither JSON nor YAML: %w", yamlErr)
		}
	}
	root := asObject(value)
	switch {
	case root["swagger"] == "2.0" || root["swagger"] == 2.0: // YAML reads 2.0 without quotes as a number
		return &document{root: root, isSwagger: true}, nil
	case root["openapi"] == nil:
		return nil, errors.New(`the document has neither "openapi" nor "swagger": "2.0" at its top, so it is not an OpenAPI document`)
	}
	version := strings.Split(fmt.Sprint(root["openapi"])+".0.0", ".")[:3]
	if version[0] != "3" || !slices.Contains([]string{"0", "1", "2"}, version[1]) {
		return nil, fmt.Errorf("the document is OpenAPI %v; use Swagger 2.0, or OpenAPI 3.0 to 3.2", root["openapi"])
	}
	version[1] = min(version[1], "1") // The parser knows 3.1, to which 3.2 only adds.
	root["openapi"] = strings.Join(version, ".")
	return &document{root: root}, nil
}

// tokensOf returns the steps of a $ref, or nil if it does not point into the document.
func tokensOf(ref string) []string {
	pointer, isLocal := strings.CutPrefix(ref, "#")
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	if !isLocal || !strings.HasPrefix(pointer, "/") {
		return nil
	}
	return slices.Collect(jsontext.Pointer(pointer).Tokens())
}

// at returns the value that some steps lead to, or nil.
func (d *document) at(tokens []string) any {
	var value any = map[string]any(d.root)
	for _, token := range tokens {
		items, isList := value.([]any)
		if index, err := strconv.Atoi(token); isList && err == nil && index >= 0 && index < len(items) {
			value = items[index]
		} else {
			value = asObject(value)[token]
		}
	}
	return value
}

// maxHops ends a chain of references that leads back to itself.
const maxHops = 32

// follow returns the object that a reference leads to. It returns any other object as it is,
// and so too a reference that leads nowhere, which is left for the parser to report.
func (d *document) follow(o object) object {
	for range maxHops {
		tokens := tokensOf(o.text("$ref"))
		if tokens == nil || asObject(d.at(tokens)) == nil {
			break
		}
		o = asObject(d.at(tokens))
	}
	return o
}

func (d *document) pathItem(path string) object { return d.follow(d.root.object("paths").object(path)) }

func (d *document) operationAt(at location) object {
	return d.pathItem(at.path).object(strings.ToLower(at.method))
}

// isCredential reports whether a security scheme of the document uses a parameter.
func (d *document) isCredential(in, name string) bool {
	return slices.ContainsFunc(d.credentials(in), func(key string) bool { return strings.EqualFold(key, name) })
}

// credentials returns the names of the API keys that go in one part of a request.
func (d *document) credentials(in string) []string {
	schemes := d.root.object("components").object("securitySchemes")
	if d.isSwagger {
		schemes = d.root.object("securityDefinitions")
	}
	var names []string
	for name := range schemes {
		switch scheme := d.follow(schemes.object(name)); {
		case scheme.text("type") == "apiKey" && scheme.text("in") == in:
			names = append(names, scheme.text("name"))
		case scheme.text("type") == "oauth2" && in == "query":
			names = append(names, "access_token") // RFC 6750
		}
	}
	return names
}
