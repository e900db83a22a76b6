package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A Control is what a schema says of one control in a form.
type Control struct {
	// Shape describes the control's value, without any choice of null.
	Shape       *shape.Shape
	Description string
	// Required reports that the field is required, and so is each object around it.
	Required bool
}

// Find returns the control that has a name such as title or guest.name.
func Find(object *shape.Shape, name string) (control Control, ok bool) {
	control = Control{Shape: object, Required: true}
	for part := range strings.SplitSeq(name, ".") {
		field := control.Shape.Field(part)
		if field == nil {
			return Control{}, false
		}
		control.Required = control.Required && slices.Contains(control.Shape.Required, part)
		control.Shape, _ = field.NonNull()
		control.Description = cmp.Or(field.Description, control.Shape.Description)
	}
	return control, true
}
