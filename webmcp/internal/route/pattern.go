package route

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

var patternSyntax = regexp.MustCompile(`^(GET|HEAD|POST|PUT|PATCH|DELETE) +(/[^?#\s]*)(?:\?(\S*))?(?: +\{([^{}\s]+)\})?$`)

// Parse reads a pattern such as "POST /goals/{id}?notify={notify}", and checks that the
// fields of input fit the places that it and the options give them.
func Parse(pattern string, input *shape.Shape, options *Options) (*Mapping, error) {
	m, bodyField, err := parsePattern(pattern, input)
	if err != nil {
		return nil, err
	}
	hasBody := !m.IsRead()
	if m.Method == http.MethodDelete {
		hasBody = options.MediaType != "" && options.MediaType != Form // net/http reads a DELETE's form from its query
	}
	if hasBody || bodyField != "" {
		m.Body = &Body{Field: bodyField}
		m.Body.Members = membersOf(m.Body.shapeIn(input))
	}
	if err := m.Apply(options, input); err != nil {
		return nil, err
	}
	for _, p := range m.Parameters {
		if !fitsURL(fieldAt(input, p.Field), p.In != InPath) {
			return nil, doesNotFit(p.Field)
		}
	}
	if err := m.placeOtherFields(input, options); err != nil {
		return nil, err
	}
	m.index(options)
	return m, nil
}

// parsePattern returns a mapping with the parameters that a pattern names, and the field that it names as the body.
func parsePattern(pattern string, input *shape.Shape) (_ *Mapping, bodyField string, _ error) {
	parts := patternSyntax.FindStringSubmatch(pattern)
	if parts == nil {
		return nil, "", fmt.Errorf(`the route %q cannot be read; write a method and a path, as in "POST /api/goals/{id}"`, pattern)
	}
	for _, name := range Placeholders(pattern) {
		if fieldAt(input, name) == nil {
			return nil, "", fmt.Errorf("the route %q names {%s}, which is not a field; use one of %q", pattern, name, fieldNames(input))
		}
	}
	m := &Mapping{Method: parts[1], Path: parts[2], Parameters: PathParameters(parts[2]), NamesByTags: true}
	if err := m.parseQuery(parts[3], input); err != nil {
		return nil, "", fmt.Errorf("the route %q: %w", pattern, err)
	}
	return m, parts[4], nil
}

func (m *Mapping) parseQuery(text string, input *shape.Shape) error {
	query, err := url.ParseQuery(text)
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		values := query[key]
		used := placeholder.FindStringSubmatch(values[0])
		if len(values) > 1 || used != nil && used[0] != values[0] {
			return fmt.Errorf("give the parameter %s once, as a constant or as one {field}", key)
		}
		if used != nil {
			m.Parameters = append(m.Parameters, Parameter{Field: used[1], Name: key, In: InQuery, Style: Repeated, Required: slices.Contains(input.Required, used[1])})
			delete(query, key)
		}
	}
	m.Query = query
	return nil
}

// placeOtherFields puts into the query the fields that neither the pattern nor the body takes.
func (m *Mapping) placeOtherFields(input *shape.Shape, options *Options) error {
	if m.takesOtherFields() {
		return nil
	}
	named := len(m.Parameters)
	for _, field := range input.Fields {
		if m.placed[field.Name] {
			continue
		}
		p := Parameter{Field: field.Name, Name: field.Name, In: InQuery, Style: Repeated, Required: slices.Contains(input.Required, field.Name), shape: field.Shape}
		switch tagged := cmp.Or(tagName(field, "query"), tagName(field, "form"), field.Name); {
		case options.sendsForm():
			p.Name = tagged
		case tagged != field.Name:
			return fmt.Errorf("the field %q goes into the query of %s, and a tag calls it %q, so the route might not find it; "+
				"add SendForm to use the tags' names, or name it in the pattern, as in ?%[3]s={%[1]s}", field.Name, m, tagged)
		}
		if m.Query.Has(p.Name) {
			return fmt.Errorf("the field %q goes into the query of %s beside a constant of that name; remove one of them", field.Name, m)
		}
		// A protobuf message's field is written as grpc-gateway reads it.
		value, isProtobuf := field.Shape.Resolve(), input.Role == shape.Message
		switch {
		case value.Role == shape.FieldMask:
			p.Style = FieldMask
		case value.Role == shape.Struct:
			p.Style = Dotted
		case !isProtobuf && fitsURL(field.Shape, true):
		case isProtobuf && fitsURL(cmp.Or(value.Items, value).Resolve(), false):
		case !isProtobuf || value.Kind() != "object":
			return doesNotFit(field.Name)
		case value.Fields == nil:
			p.Style = Brackets
		default:
			p.Style = Dotted
		}
		m.Parameters = append(m.Parameters, p)
	}
	if options.sendsForm() || input.Role == shape.Message {
		return nil // a form's fields and a message's are known to be read from the query
	}
	return m.checkDeleteFilters(m.Parameters[named:])
}

// checkDeleteFilters refuses the DELETE of a collection if nothing says where its route reads these fields. Some routes
// read the query and some the body, and one that looks in the other place finds no filter, and deletes everything.
func (m *Mapping) checkDeleteFilters(unplaced []Parameter) error {
	namesRecord := strings.HasSuffix(strings.TrimSuffix(m.Path, "/"), "}")
	if m.Method != http.MethodDelete || m.Body != nil || namesRecord || len(unplaced) == 0 {
		return nil
	}
	var query []string
	for _, p := range unplaced {
		query = append(query, p.Name+"={"+p.Field+"}")
	}
	return fmt.Errorf("%s could delete everything if its filter went where the route does not look. Say where the route reads it:\n"+
		"\tif in the query, add this to the pattern's query: ?%s\n"+
		"\tif in a JSON body: webmcp.SendAs(%q)", m, strings.Join(query, "&"), JSON)
}

// membersOf names the fields of a form as their form tags do, which gin and echo read.
func membersOf(form *shape.Shape) map[string]Member {
	members := map[string]Member{}
	for _, field := range slices.Concat(form.Hidden, form.Fields) {
		members[field.Name] = Member{
			Parameter: Parameter{Name: cmp.Or(tagName(field, "form"), field.Name), Style: Brackets, shape: field.Shape},
			Checkbox:  isCheckbox(field),
		}
	}
	return members
}

func fieldNames(object *shape.Shape) []string {
	var names []string
	for _, field := range object.Fields {
		names = append(names, field.Name)
	}
	slices.Sort(names)
	return names
}

func fitsURL(field *shape.Shape, allowList bool) bool {
	field, _ = field.NonNull()
	if allowList && field.Items != nil {
		field = field.Items
	}
	return field.Kind() != "object" && field.Kind() != "array"
}

func doesNotFit(field string) error {
	return fmt.Errorf("the field %q does not fit in a URL or a header; use a string, a number or a boolean, or outside the path a list of them", field)
}
