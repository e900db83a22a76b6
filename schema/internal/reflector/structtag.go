package reflector

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/suggest"
	"github.com/gowebmcp/sdk/schema/shape"
)

var ownTags = []string{"description", "jsonschema", "jsonschema_description", "jsonschema_extras", "secret"}

// checkStructTags refuses tags that reflect or the codec would drop in silence.
func (r *reflector) checkStructTags(t reflect.Type, seen map[reflect.Type]bool) {
	seen[t] = true
	outer := r.field
	names := map[string]string{}
	for f := range t.Fields() {
		r.field = nameField(outer, t, f.Name)
		keys, err := shape.TagKeys(f.Tag)
		if err != nil {
			r.fail("%v", err)
		}
		tag := f.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		switch inner := codec.Deref(f.Type); {
		case tag == "-":
		case f.Anonymous && inner.Kind() == reflect.Struct && name == "":
			if slices.Contains(keys, "secret") || slices.Contains(keys, "jsonschema") {
				r.fail("secret and jsonschema tags do nothing on an embedded struct; put them on its fields")
			}
			if !seen[inner] {
				r.checkStructTags(inner, seen)
			}
		case !f.IsExported() && !f.Anonymous:
			if tag != "" {
				r.fail("the field is unexported, so JSON never sees it; export it, or remove its json tag")
			}
		default:
			if other := names[name]; name != "" && other != "" {
				r.fail("%s has the JSON name %q too, which hides both; rename one", other, name)
			}
			names[name] = f.Name
			r.checkJSONTag(name, options)
			r.checkKeys(f, keys)
		}
	}
	r.field = outer
}

func (r *reflector) checkJSONTag(name, options string) {
	if strings.ContainsAny(name, "\\'\"`") {
		r.fail("the JSON name %q has a quote or a backslash; rename it", name)
	}
	for option := range strings.SplitSeq(options, ",") {
		if !slices.Contains([]string{"", "omitempty", "omitzero", "string"}, option) {
			r.fail("the json option %q is not supported; use omitempty, omitzero or string", option)
		}
	}
}

func (r *reflector) checkKeys(f reflect.StructField, keys []string) {
	for _, key := range keys {
		switch {
		case key == "secret" && f.Tag.Get(key) != "true":
			r.fail(`write secret:"true", or remove the tag`)
		case key == "json" || slices.Contains(ownTags, key) || r.readsTag(key):
		case strings.EqualFold(key, "json"):
			r.fail("unknown tag %q; did you mean \"json\"?", key)
		default:
			r.checkSpelling(key)
		}
	}
}

// checkSpelling refuses a tag that is a slip of the finger away from one of ours.
func (r *reflector) checkSpelling(key string) {
	meant := suggest.Closest(key, ownTags)
	if meant != "" && suggest.Distance(suggest.Fold(key), suggest.Fold(meant)) <= len(meant)/5 {
		r.fail("unknown tag %q; did you mean %q?", key, meant)
	}
}
