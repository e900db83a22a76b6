package validation

import (
	"errors"
	"fmt"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gowebmcp/sdk/schema/internal/format"
)

// stockFormats holds the library's own tests, which it gives out only inside a compiled schema.
var stockFormats = sync.OnceValue(func() map[string]*jsonschema.Schema {
	properties := map[string]any{}
	for name := range format.Examples {
		properties[name] = map[string]any{"format": name}
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	_ = compiler.AddResource(documentURL, map[string]any{"properties": properties}) // fails only on a URL in use
	return compiler.MustCompile(documentURL).Properties
})

// Format returns the test of a format, for package check, or nil if the format is not
// checked. No text passes the test for regex, whose limit only the Validator keeps.
func Format(name string) func(string) bool {
	if name == "regex" {
		return func(string) bool { return false }
	}
	if format.Examples[name] == "" {
		return nil
	}
	stock := stockFormats()[name].Format.Validate
	return func(text string) bool { return stock(text) == nil && !format.Overlooked(name, text) }
}

var errFormat = errors.New("not in the format")

// tighten returns the format that the validator uses in place of the library's.
func (v *instance) tighten(stock *jsonschema.Format) *jsonschema.Format {
	passes := Format(stock.Name)
	if stock.Name == "regex" {
		passes = v.isRegex
	}
	return &jsonschema.Format{Name: stock.Name, Validate: func(value any) error {
		if text, isText := value.(string); isText && !passes(text) {
			return errFormat
		}
		return nil
	}}
}

func (v *instance) isRegex(text string) bool {
	v.regexBytes += len(text) + len(`""`)
	if v.regexBytes > format.MaxRegexBytes {
		v.pastLimit = fmt.Sprintf("the input's regular expressions are longer in all than the limit of %d bytes", format.MaxRegexBytes)
		return false
	}
	return format.IsRegex(text)
}
