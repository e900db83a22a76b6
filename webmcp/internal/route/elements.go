package route

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	// lineElements are those that a browser sets on lines of their own.
	lineElements = strings.Fields(`address article aside blockquote br caption dd details div dl dt fieldset figcaption figure
		footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table title tr ul`)
	// voidElements have no end tag, and unseenElements no content that is the page's own words.
	voidElements   = strings.Fields("area base br col embed hr img input link meta source track wbr")
	unseenElements = strings.Fields("datalist iframe noembed noframes noscript script style template")
	// endedBy has, for each element whose end tag may be left out, the start tags that end it.
	endedBy = map[string][]string{
		"p": lineElements, "li": {"li"}, "dt": {"dt", "dd"}, "dd": {"dt", "dd"}, "option": {"option", "optgroup"},
		"td": {"td", "th", "tr"}, "th": {"td", "th", "tr"}, "tr": {"tr"},
	}
	hidingStyle = regexp.MustCompile(`(?i)(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)`)
)

// openElements follows the nesting of a page's elements, to know whether a token is in a hidden one.
// The parser of package html cannot say where in the page a node was, and drops a row that has no table.
type openElements struct {
	names []string
	// counts spares an end tag with no start tag a search of the whole stack.
	counts map[string]int
	// hiding is the depth of the outermost hidden element, from 1, or 0 if none is open.
	hiding int
}

// start opens an element, and reports whether it is hidden.
func (o *openElements) start(token html.Token) (isHidden bool) {
	name := token.Data
	for name != "br" && len(o.names) > 0 && slices.Contains(endedBy[o.names[len(o.names)-1]], name) {
		o.pop()
	}
	isHidden = hasAttribute(token, "hidden") || slices.Contains(unseenElements, name) || hidingStyle.MatchString(attribute(token, "style")) ||
		name == "dialog" && !hasAttribute(token, "open")
	if !slices.Contains(voidElements, name) {
		o.names = append(o.names, name)
		o.counts[name]++
		if isHidden && o.hiding == 0 {
			o.hiding = len(o.names)
		}
	}
	return isHidden || o.hiding > 0
}

func (o *openElements) end(name string) {
	for o.counts[name] > 0 {
		if o.pop() == name {
			return
		}
	}
}

func (o *openElements) pop() (name string) {
	if len(o.names) == o.hiding {
		o.hiding = 0
	}
	name, o.names = o.names[len(o.names)-1], o.names[:len(o.names)-1]
	o.counts[name]--
	return name
}
