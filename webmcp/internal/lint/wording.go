package lint

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gowebmcp/sdk/schema/shape"
)

// adviseOnWording finds what leaves a model to guess: which tool to pick, or what a field means.
func (f *findings) adviseOnWording(t Tool, input *shape.Shape, described map[string]string) {
	words := wordsOf(t.Description)
	switch other := described[words]; {
	case isPlaceholder(t.Description) || words == wordsOf(t.Name):
		f.add(t.Name, "the description %q says nothing; tell the agent what the tool does, and when to use it", t.Description)
	case other != "":
		f.add(t.Name, "it is described as %s is, so a model cannot choose between them; say how they differ", other)
	default:
		described[words] = t.Name
	}
	var undescribed []string
	walkValues("", input, func(path string, s *shape.Shape) {
		for _, field := range s.Fields {
			name := strings.TrimPrefix(path+"."+field.Name, ".")
			// A list of members says what a field means as well as a sentence would.
			speaksForItself := field.Shape.Keyword("enum") != nil || field.Shape.Keyword("const") != nil || field.Shape.Keyword("$ref") != nil
			if isPlaceholder(field.Shape.Description) && !speaksForItself && !slices.Contains(undescribed, name) {
				undescribed = append(undescribed, name)
			}
		}
	})
	if len(undescribed) > 0 {
		f.add(t.Name, "nothing describes %s; add a description tag, a comment for webmcp-gen -comments, or schema.Description", strings.Join(undescribed, ", "))
	}
}

var unfinished = regexp.MustCompile(`^(TODO|FIXME|TBD|XXX)[:(]|^[Ll]orem ipsum`)

func isPlaceholder(description string) bool {
	placeholders := []string{"", "todo", "fixme", "tbd", "xxx", "description", "desc", "placeholder", "test", "foo"}
	return slices.Contains(placeholders, wordsOf(description)) || unfinished.MatchString(description)
}

// wordsOf reduces text to its words, without case, punctuation or articles.
func wordsOf(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "a" || word == "an" || word == "the" }), " ")
}
