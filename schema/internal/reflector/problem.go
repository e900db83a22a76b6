package reflector

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A problem is a part of a declaration that would give a wrong result: a tag that is not enforced,
// or a value that would be lost.
type problem struct {
	// field is the Go field that it is in, or the whole type.
	field, message string
	isWhole        bool
}

// Check returns an error for the problems that remain in the shape once the rules have edited it.
func (r *Reflection) Check(edited *shape.Shape) error {
	if len(r.problems) == 0 {
		return nil
	}
	remains := map[string]bool{}
	for s := range edited.All() {
		for _, field := range s.Fields {
			remains[field.GoName] = true
		}
	}
	var messages []string
	for _, p := range r.problems {
		if p.isWhole || remains[p.field] {
			messages = append(messages, p.field+": "+p.message)
		}
	}
	if messages == nil {
		return nil
	}
	return errors.New(strings.Join(messages, "\n"))
}

// refuse notes a problem in the current field.
func (r *reflector) refuse(format string, args ...any) {
	if p := (problem{r.field, fmt.Sprintf(format, args...), r.declared.path == ""}); !slices.Contains(r.problems, p) {
		r.problems = append(r.problems, p)
	}
}

// unenforced refuses a constraint on input that the schema lacks, unless a route or a Validate method can enforce it.
func (r *reflector) unenforced(format string, args ...any) {
	if r.Input && !r.ForRoute && !r.validated {
		r.refuse(format, args...)
	}
}

// checkForeignTags looks for what a field says in the tags of a library that is not read.
func (r *reflector) checkForeignTags(f codec.Field) {
	keys, _ := shape.TagKeys(f.Tag) // checkStructTags has refused a tag that cannot be read
	for _, key := range keys {
		rule, isKeyword := keywordRules[key]
		remedy := `say it in the jsonschema tag, or if it is huma's, add webmcp.WithTags("huma")`
		switch value := f.Tag.Get(key); {
		case r.readsTag(key) || slices.Contains(ownTags, key) || value == "" || value == "-":
		case (key == "validate" || key == "binding") && value != "omitempty":
			r.unenforced("the %s tag is not enforced; add webmcp.WithTags(%[1]q), or check the field in a Validate method", key)
		case key == "valid":
			r.unenforced("the valid tag is not enforced; say it in the jsonschema tag, or check the field in a Validate method")
		case key == "writeOnly" && value == "true" && !r.Input:
			r.refuse("the writeOnly tag is not read, so the field would be in the result; %s", remedy)
		case key == "doc" || key == "desc" || key == "title" || key == "example":
			if r.Input {
				r.warn("the %s tag is not shown to agents; say it in the jsonschema or description tag, or read that library's tags with WithTags", key)
			}
		case isKeyword && (rule.on >= onScalar || (key == "required" || key == "readOnly") && value == "true"):
			r.unenforced("the %s tag is not enforced; %s", key, remedy)
		}
	}
}

func hasConstraint(f codec.Field) bool { return f.Tag.Get("jsonschema") != "" }

var writeOnlyKeyword = regexp.MustCompile(`(^|,) *writeOnly(=true)?(,|$)`)

func isWriteOnly(f codec.Field) bool {
	return writeOnlyKeyword.MatchString(f.Tag.Get("jsonschema")) || f.Tag.Get("writeOnly") == "true"
}

// HoldsWriteOnly reports whether a type has a field that no result may have, at any depth.
func HoldsWriteOnly(t reflect.Type) bool { return len(namesWithin(t, isWriteOnly)) > 0 }

// checkUndescribed is for a type whose shape s was not made from its fields, so that their tags were not read.
func (r *reflector) checkUndescribed(t reflect.Type, s *shape.Shape) {
	r.checkPromotedMethods(t)
	if r.Input || s.Ref != nil {
		return
	}
	for _, name := range namesWithin(t, isWriteOnly) {
		isListed := false
		for each := range s.All() {
			if field := each.Field(name); field != nil {
				isListed = true
				field.Set("writeOnly", true)
			}
		}
		if !isListed {
			r.refuse("%s has its own JSON form, so its writeOnly field %q cannot be found and left out; "+
				`tag the field json:"-" in a type for results, or list the type's JSON with a JSONSchemaAlias method`, t, name)
		}
	}
}

// checkPromotedMethods refuses a struct that takes its JSON method from a type that it embeds, beside
// fields of its own. That method knows nothing of those fields.
func (r *reflector) checkPromotedMethods(t reflect.Type) {
	if t.Kind() != reflect.Struct || !r.hasCodecMethods(t) || codec.DeclaresMethod(t, r.Input) {
		return
	}
	for embedded := range t.Fields() {
		if !embedded.Anonymous || !r.hasCodecMethods(codec.Deref(embedded.Type)) {
			continue
		}
		for _, f := range codec.Fields(t) {
			if f.Index[0] != embedded.Index[0] {
				r.refuse("%s takes its JSON methods from the embedded %s, which hides its field %s; give the embedded field a name", t, embedded.Type, f.Name)
				return
			}
		}
	}
}
