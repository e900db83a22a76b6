package route

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/fieldpath"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// checkWhatIsSent refuses the rules after which a route would not get what it expects.
func (t *Target) checkWhatIsSent() error {
	for path, s := range t.InputShape.Walk() {
		for _, field := range s.Hidden {
			at := fieldpath.Of(path, field.Name)
			// A Go field that is absent is its zero value, which the route's own type allows.
			if field.WasRequired && field.Go.Type == nil && field.HiddenBy != "readOnly" && !t.Update.IsFromRecord(at) {
				return fmt.Errorf("a rule leaves out %q, which the route requires, so it would never be sent; "+
					"give it a value with schema.Fixed, or say that it needs none with schema.Optional", at)
			}
		}
		if couldBeMisread(s) {
			return fmt.Errorf("the route gets input%s as the agent sends it, and could take that for the JSON of a %s, since Convert only says how a value travels; "+
				"give the field the type that the route reads, or convert it in a handler that calls NewRoute", path, s.ConvertedFrom)
		}
	}
	return nil
}

// couldBeMisread reports whether a converted value has the JSON type that its Go type has by itself, as a price in
// cents and one in euros do. A route that expects another JSON type refuses the request.
func couldBeMisread(s *shape.Shape) bool {
	if s.ConvertedFrom == nil {
		return false
	}
	t := s.ConvertedFrom
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	own, err := json.Marshal(reflect.New(t).Interface())
	return err == nil && rawjson.TypeName(own) == strings.Replace(s.Kind(), "integer", "number", 1)
}
