package reflector

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/schema/shape"
)

const hex = "[0-9a-f]"

// textRules are the validator's rules for strings that take no parameter.
var textRules = map[string][]keyword{
	"email": {{"format", "email"}}, "url": {{"format", "iri"}}, "http_url": {{"format", "iri"}, {"pattern", `^[Hh][Tt][Tt][Pp][Ss]?://[^/?#]`}},
	"uri":  {{"format", "iri-reference"}, {"pattern", `^(/|[A-Za-z][A-Za-z0-9+.-]*:)`}},
	"uuid": {{"format", "uuid"}}, "uuid_rfc4122": {{"format", "uuid"}},
	"uuid4": {{"pattern", "^" + hex + "{8}-" + hex + "{4}-4" + hex + "{3}-[89ab]" + hex + "{3}-" + hex + "{12}$"}},
	"ipv4":  {{"format", "ipv4"}}, "ipv6": {{"format", "ipv6"}}, "semver": {{"format", "semver"}},
	"hostname": {{"format", "hostname"}, {"pattern", `^[A-Za-z]`}}, "hostname_rfc1123": {{"format", "hostname"}},
	"alpha": {{"pattern", `^[A-Za-z]+$`}}, "alphanum": {{"pattern", `^[A-Za-z0-9]+$`}},
	"alphaunicode": {{"pattern", `^\p{L}+$`}}, "alphanumunicode": {{"pattern", `^[\p{L}\p{N}]+$`}},
	"number": {{"pattern", `^[0-9]+$`}}, "numeric": {{"pattern", `^[+-]?[0-9]+(\.[0-9]+)?$`}},
	"hexadecimal": {{"pattern", `^(0[Xx])?[0-9A-Fa-f]+$`}}, "hexcolor": {{"pattern", `^#([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})$`}},
	"ascii": {{"pattern", `^[\x00-\x7f]*$`}}, "printascii": {{"pattern", `^[ -~]*$`}}, "e164": {{"pattern", `^\+?[1-9][0-9]{7,14}$`}},
	"lowercase": {{"pattern", `^[^\p{Lu}\p{Lt}]+$`}}, "uppercase": {{"pattern", `^[^\p{Ll}\p{Lt}]+$`}},
}

// synonyms rewrite a rule in terms of others.
var synonyms = map[string]string{"ip": "ipv4|ipv6"}

// negations are the rules that refuse what another accepts.
var negations = map[string]string{
	"ne": "eq", "noneof": "oneof", "excludes": "contains", "excludesall": "containsany", "startsnotwith": "startswith", "endsnotwith": "endswith",
}

// addRule adds one rule, which may be a choice such as ipv4|ipv6, to the limits of a value of
// type t. It reports false if JSON Schema cannot say it.
func (r *reflector) addRule(limits *shape.Shape, t reflect.Type, rule string, own []keyword) bool {
	var choices []*shape.Shape
	for choice := range strings.SplitSeq(cmp.Or(synonyms[rule], rule), "|") {
		name, parameter, _ := strings.Cut(choice, "=")
		parameter = strings.NewReplacer("0x2C", ",", "0x7C", "|").Replace(parameter)
		keywords, ok := keywordsOfRule(cmp.Or(negations[name], name), parameter, limits.Kind(), t)
		if !ok {
			return false
		}
		s := limitsFor(limits.Kind())
		for _, k := range keywords {
			if !overridden(own, k.name) || negations[name] != "" {
				r.set(s, k)
			}
		}
		if negations[name] != "" {
			s = limitsFor(limits.Kind()).Set("not", s)
		}
		choices = append(choices, s)
	}
	if len(choices) > 1 {
		choices[0] = &shape.Shape{AnyOf: slices.Clone(choices)}
	}
	narrow(limits, choices[0])
	return true
}

func keywordsOfRule(name, parameter, jsonType string, t reflect.Type) (keywords []keyword, ok bool) {
	isNumeric := jsonType == "integer" || jsonType == "number"
	switch {
	case jsonType == "":
		return nil, false
	case name == "eq" && jsonType == "string":
		return []keyword{{"enum", parameter}}, true
	case name == "eq" && jsonType == "boolean":
		truth, err := strconv.ParseBool(parameter)
		return []keyword{{"enum", strconv.FormatBool(truth)}}, err == nil
	case name == "oneof" && (jsonType == "string" || jsonType == "integer"):
		return oneOfKeywords(parameter, jsonType)
	case name == "unique" && parameter == "" && jsonType == "array":
		return []keyword{{"uniqueItems", "true"}}, true
	case isNumeric:
		return numberKeywords(name, parameter, t)
	case jsonType == "string" && textKeywords(name, parameter) != nil:
		return textKeywords(name, parameter), true
	}
	return countKeywords(name, parameter, map[string]string{"string": "Length", "array": "Items", "object": "Properties"}[jsonType])
}

// oneOfMember matches a word, or several in single quotes.
var oneOfMember = regexp.MustCompile(`'[^']*'|\S+`)

func oneOfKeywords(parameter, jsonType string) (keywords []keyword, ok bool) {
	for _, member := range oneOfMember.FindAllString(parameter, -1) {
		member = strings.ReplaceAll(member, "'", "")
		if jsonType == "integer" && (!isNumber(member) || !exact(member).IsInteger()) {
			return nil, false
		}
		keywords = append(keywords, keyword{"enum", member})
	}
	return keywords, keywords != nil
}

func numberKeywords(name, parameter string, t reflect.Type) ([]keyword, bool) {
	switch name {
	case "number", "numeric":
		return nil, true
	case "latitude":
		return []keyword{{"minimum", "-90"}, {"maximum", "90"}}, true
	case "longitude":
		return []keyword{{"minimum", "-180"}, {"maximum", "180"}}, true
	}
	if duration, err := time.ParseDuration(parameter); t == durationType && err == nil {
		parameter = strconv.FormatInt(int64(duration), 10)
	}
	bound := map[string]string{
		"min": "minimum", "gte": "minimum", "gt": "exclusiveMinimum", "max": "maximum", "lte": "maximum", "lt": "exclusiveMaximum",
		"eq": "enum", "len": "enum",
	}[name]
	fits := isNumber(parameter) && (exact(parameter).IsInteger() || jsonTypeOf(t) == "number")
	return []keyword{{bound, parameter}}, bound != "" && fits
}

func textKeywords(name, parameter string) []keyword {
	literal := regexp.QuoteMeta(parameter)
	switch {
	case parameter == "":
		return textRules[name]
	case name == "contains":
		return []keyword{{"pattern", literal}}
	case name == "containsany":
		return []keyword{{"pattern", "[" + strings.ReplaceAll(literal, "-", `\-`) + "]"}}
	case name == "startswith":
		return []keyword{{"pattern", "^" + literal}}
	case name == "endswith":
		return []keyword{{"pattern", literal + "$"}}
	case name == "datetime" && parameter == time.DateOnly:
		return []keyword{{"format", "date"}}
	case name == "datetime" && parameter == time.RFC3339:
		return []keyword{{"format", "date-time"}}
	}
	return nil
}

// countKeywords is for the rules on a length. The unit ends the keyword's name, as in minItems.
func countKeywords(name, parameter, unit string) ([]keyword, bool) {
	count, err := strconv.Atoi(parameter)
	if err != nil || unit == "" || count < 0 {
		return nil, false
	}
	least := func(n int) keyword { return keyword{"min" + unit, strconv.Itoa(n)} }
	most := func(n int) keyword { return keyword{"max" + unit, strconv.Itoa(n)} }
	keywords := map[string][]keyword{
		"min": {least(count)}, "gte": {least(count)}, "gt": {least(count + 1)},
		"max": {most(count)}, "lte": {most(count)}, "lt": {most(count - 1)},
		"len": {least(count), most(count)}, "eq": {least(count), most(count)},
	}[name]
	return keywords, keywords != nil && (name != "lt" || count > 0)
}
