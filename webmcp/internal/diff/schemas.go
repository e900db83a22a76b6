package diff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/gowebmcp/sdk/schema/shape"
)

// compareSchemas compares two schemas of the "input" or the "result".
func (r *report) compareSchemas(root string, oldSchema, newSchema json.RawMessage) {
	if equalJSON(oldSchema, newSchema) {
		return
	}
	before, after := parse(oldSchema), parse(newSchema)
	if was, is := before.Keyword("$schema"), after.Keyword("$schema"); !equalJSON(was, is) {
		r.add(Undecided, root, transition("$schema", was, is))
	}
	isResult := root == "result"
	findings := func(fromOld bool) []Change {
		c := comparison{fromOld: fromOld, isResult: isResult, seen: map[string]bool{}}
		if fromOld {
			c.compare(root, allOf{before}, allOf{after})
		} else {
			c.compare(root, allOf{after}, allOf{before})
		}
		return c.findings
	}
	for _, found := range findings(!isResult) {
		r.add(found.Verdict, found.Path, found.Message)
	}
	// What would break a caller who went the other way is what this one gains.
	for _, found := range findings(isResult) {
		r.add(Compatible, found.Path, found.Message)
	}
	r.compareWords(root, before, after)
}

// parse reads a missing schema as one that takes any value.
func parse(document json.RawMessage) *shape.Shape {
	if s, err := shape.Parse(document); err == nil {
		return s
	}
	return &shape.Shape{}
}

// compareWords lists the changes to what a model reads, where no rule has changed. Of these only
// an input's default is a break, since a call that leaves the field out then does something else.
func (r *report) compareWords(root string, before, after *shape.Shape) {
	earlier := map[string][]*shape.Shape{}
	alwaysGiven := map[*shape.Shape]bool{}
	for path, s := range before.Walk() {
		earlier[path] = append(earlier[path], s)
		for _, name := range s.Required {
			if field := s.Field(name); field != nil && field.Default == nil {
				alwaysGiven[field] = true
			}
		}
	}
	for path, s := range after.Walk() {
		if len(earlier[path]) == 0 {
			continue
		}
		for _, name := range []string{"title", "description", "default", "deprecated", "examples"} {
			if was, is := earlier[path][0].Keyword(name), s.Keyword(name); !equalJSON(was, is) {
				verdict := Compatible
				if name == "default" && root == "input" && !alwaysGiven[earlier[path][0]] {
					verdict = Breaking
				}
				r.add(verdict, root+path, transition(name, was, is))
			}
		}
		earlier[path] = earlier[path][1:]
	}
}

// transition words the change of one keyword or member, either value of which may be nil.
func transition(name string, was, is json.RawMessage) string {
	switch {
	case name == "description" && is != nil:
		return "has a new description"
	case was == nil:
		return fmt.Sprintf("%s is now %s", name, compact(is))
	case is == nil:
		return fmt.Sprintf("%s is no longer %s", name, compact(was))
	}
	return fmt.Sprintf("%s was %s, and is now %s", name, compact(was), compact(is))
}

func compact(value json.RawMessage) string {
	var text bytes.Buffer
	_ = json.Compact(&text, value) // it has been parsed already
	return text.String()
}

// equalJSON ignores spacing and the order of members. A missing value equals only another.
func equalJSON(a, b json.RawMessage) bool {
	decode := func(text json.RawMessage) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&value) // it has been parsed already
		return value
	}
	return (a == nil) == (b == nil) && reflect.DeepEqual(decode(a), decode(b))
}
