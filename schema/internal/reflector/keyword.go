package reflector

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/internal/suggest"
)

// A keyword is one item of a jsonschema tag.
type keyword struct{ name, value string }

// A valueForm says what follows a keyword's equals sign.
type valueForm int

const (
	noValue valueForm = iota
	textValue
	countValue
	numberValue
	booleanValue
	memberValue // of the field's own type
)

// A target says what a keyword applies to.
type target int

const (
	onField target = iota
	onAny          // any schema
	onUnion        // changes which JSON types are accepted
	onScalar
	onString
	onNumber
	onArray
	onObject
)

var keywordRules = map[string]struct {
	value valueForm
	on    target
}{
	"-": {noValue, onField}, "required": {noValue, onField}, "nullable": {noValue, onField},
	"oneof_required": {textValue, onField}, "anyof_required": {textValue, onField},

	"title": {textValue, onAny}, "description": {textValue, onAny}, "anchor": {textValue, onAny},
	"readOnly": {booleanValue, onAny}, "writeOnly": {booleanValue, onAny},

	"type": {textValue, onUnion}, "oneof_type": {textValue, onUnion}, "anyof_type": {textValue, onUnion},
	"oneof_ref": {textValue, onUnion}, "anyof_ref": {textValue, onUnion},

	"default": {memberValue, onScalar}, "enum": {memberValue, onScalar}, "example": {memberValue, onScalar},

	"minLength": {countValue, onString}, "maxLength": {countValue, onString},
	"pattern": {textValue, onString}, "format": {textValue, onString},

	"minimum": {numberValue, onNumber}, "maximum": {numberValue, onNumber}, "multipleOf": {numberValue, onNumber},
	"exclusiveMinimum": {numberValue, onNumber}, "exclusiveMaximum": {numberValue, onNumber},

	"minItems": {countValue, onArray}, "maxItems": {countValue, onArray}, "uniqueItems": {booleanValue, onArray},
	"minProperties": {countValue, onObject}, "maxProperties": {countValue, onObject},
}

// keywordLike matches text that is probably meant as the next keyword, and not as more of a value.
var keywordLike = regexp.MustCompile(`^\s*\w+=|^\w*$`)

func has(keywords []keyword, name string) bool {
	return slices.ContainsFunc(keywords, func(k keyword) bool { return k.name == name })
}

// parseKeywords splits a jsonschema tag at the commas that are not part of a value.
func (r *reflector) parseKeywords(tag string) []keyword {
	var keywords []keyword
	for piece := range strings.SplitSeq(tag, ",") {
		if len(keywords) > 0 && keywords[len(keywords)-1].continueWith(piece) {
			continue
		}
		if strings.TrimSpace(piece) == "" {
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(piece, " "), "=")
		rule, known := keywordRules[name]
		switch {
		case !known:
			r.failUnknownKeyword(name, hasValue, keywords)
		case rule.value == noValue && hasValue && value != "true":
			r.fail("%s takes no value; write it alone, or remove it", name)
		case rule.value == booleanValue && !hasValue:
			value = "true"
		case rule.value != noValue && !hasValue:
			r.fail("%s needs a value; write %s=…", name, name)
		}
		if rule.value != memberValue && rule.on != onField && has(keywords, name) {
			r.fail("%s appears twice; keep one", name)
		}
		keywords = append(keywords, keyword{name, value})
	}
	return keywords
}

// continueWith adds piece to k's value if the comma before it was part of that value.
func (k *keyword) continueWith(piece string) bool {
	unescaped, escaped := strings.CutSuffix(k.value, `\`)
	switch k.name {
	case "pattern":
		_, err := pattern.Portable(k.value)
		unclosed := err != nil || strings.LastIndex(k.value, "{") > strings.LastIndex(k.value, "}")
		name, _, _ := strings.Cut(piece, "=")
		_, known := keywordRules[name]
		if !escaped && keywordLike.MatchString(piece) && (!unclosed || known) {
			return false
		}
	case "description", "title":
		if !escaped && keywordLike.MatchString(piece) {
			return false
		}
	default:
		if !escaped {
			return false
		}
	}
	k.value = unescaped + "," + piece
	return true
}

func (r *reflector) failUnknownKeyword(name string, hasValue bool, before []keyword) {
	names := slices.Sorted(maps.Keys(keywordRules))
	if meant := suggest.Closest(name, names); meant != "" && (hasValue || keywordRules[meant].value == noValue) {
		r.fail("unknown jsonschema keyword %q; did you mean %q?", name, meant)
	}
	switch {
	case hasValue && !strings.Contains(name, " "):
		r.fail("unknown jsonschema keyword %q; use one of %s", name, strings.Join(names[1:], ", "))
	case len(before) > 0 && before[len(before)-1].name == "enum":
		r.fail("unknown jsonschema keyword %q; repeat the keyword for each member, as in enum=a,enum=b", name)
	}
	r.fail(`%q is not a jsonschema keyword; put free text in a description:"…" tag`, name)
}
