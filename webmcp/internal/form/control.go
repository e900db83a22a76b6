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
		objects := objectsOf(control.Shape)
		i := slices.IndexFunc(objects, func(object *shape.Shape) bool { return object.Field(part) != nil })
		if i < 0 {
			return Control{}, false
		}
		field := objects[i].Field(part)
		control.Required = control.Required && len(objects) == 1 && slices.Contains(objects[i].Required, part)
		control.Shape, _ = field.NonNull()
		control.Description = cmp.Or(field.Description, control.Shape.Description)
	}
	return control, true
}
