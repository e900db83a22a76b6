package route

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// PageText returns what a person would read in the parts of a page that an expression matches, and
// reports whether it matches any. The whole page is tokenized, so a match that starts or ends inside
// a tag, a script or a hidden element gives away nothing of it.
func PageText(parts *regexp.Regexp, page []byte) (text string, found bool) {
	matches := parts.FindAllSubmatchIndex(page, -1)
	found = len(matches) > 0
	w := textWriter{open: openElements{counts: map[string]int{}}}
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for to := 0; len(matches) > 0 && tokens.Next() != html.ErrorToken; {
		from := to
		to += len(tokens.Raw())
		token := tokens.Token()
		start, end := firstGroup(matches[0])
		if token.Type != html.TextToken {
			w.tag(token, start <= from && to <= end)
		}
		for start < to {
			if token.Type == html.TextToken && from < end {
				w.text(html.UnescapeString(string(page[max(from, start):min(to, end)])))
			}
			if end > to {
				break
			}
			w.endPart()
			if matches = matches[1:]; len(matches) == 0 {
				break
			}
			start, end = firstGroup(matches[0])
		}
	}
	w.endPart()
	return strings.Join(w.lines, "\n"), found
}

// firstGroup returns the bounds of the first group that took part in a match, or else of the match.
func firstGroup(match []int) (start, end int) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

// A textWriter sets text in lines. Only markup can start a line or a cell, so what
// people wrote cannot pose as another row or column.
type textWriter struct {
	open  openElements
	lines []string
	line  strings.Builder
	// cells counts those of the table's row that is being written.
	cells int
	// link is the address of the open link, which follows its text.
	link string
	// options are those of the open select element. It is nil outside one.
	options []option
}

type option struct {
	text     string
	selected bool
}

func (w *textWriter) text(text string) {
	switch {
	case w.open.hiding > 0:
	case w.options == nil:
		w.write(text)
	case len(w.options) > 0:
		w.options[len(w.options)-1].text += text
	}
}

func (w *textWriter) write(text string) {
	if w.cells > 0 {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	w.line.WriteString(text)
}

// tag follows every tag of the page, and writes what one stands for if it is in a part.
func (w *textWriter) tag(token html.Token, inPart bool) {
	name, opens := token.Data, token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
	switch {
	case opens:
		if isHidden := w.open.start(token); inPart && !isHidden {
			w.element(token, true)
		}
	case token.Type == html.EndTagToken:
		if w.open.end(name); inPart && w.open.hiding == 0 {
			w.element(token, false)
		}
	}
}

func (w *textWriter) element(token html.Token, opens bool) {
	switch name := token.Data; {
	case name == "a":
		w.endLink()
		w.link = shownAddress(attribute(token, "href"))
	case name == "select":
		w.endSelect()
		if opens {
			w.options = []option{}
		}
	case name == "option" && opens && w.options != nil:
		w.options = append(w.options, option{selected: hasAttribute(token, "selected")})
	case name == "input" && opens:
		w.write(shownValue(token))
	case name == "img" && opens, name == "button", name == "textarea":
		w.write(" " + attribute(token, "alt") + " ")
	case name == "sup" || name == "sub": // The 99 of $19.99 is often raised, with no point before it.
		if opens {
			w.write(map[string]string{"sup": "^", "sub": "_"}[name])
		}
	case name == "del" || name == "s":
		w.write("~~")
	case opens && (name == "td" || name == "th"):
		if w.cells > 0 {
			w.line.WriteString(" | ")
		}
		w.cells++
	case !slices.Contains(lineElements, name):
	case w.cells > 0 && name != "tr" && name != "table":
		w.line.WriteString(" ")
	default:
		w.endLine()
	}
}

// endSelect writes the options that are selected, or else the first, as a browser shows it.
func (w *textWriter) endSelect() {
	hasSelection := slices.ContainsFunc(w.options, func(o option) bool { return o.selected })
	for i, o := range w.options {
		if o.selected || i == 0 && !hasSelection {
			w.write(" [" + strings.TrimSpace(o.text) + "] ")
		}
	}
	w.options = nil
}

func (w *textWriter) endLink() {
	if w.link != "" {
		w.write(" (" + w.link + ") ")
	}
	w.link = ""
}

func (w *textWriter) endLine() {
	if words := strings.Fields(w.line.String()); len(words) > 0 {
		w.lines = append(w.lines, strings.Join(words, " "))
	}
	w.line.Reset()
	w.cells = 0
}

func (w *textWriter) endPart() {
	w.endSelect()
	w.endLink()
	w.endLine()
}

// shownValue returns what an input element shows.
func shownValue(input html.Token) string {
	switch kind := strings.ToLower(attribute(input, "type")); {
	case kind == "hidden" || kind == "password" || kind == "file":
		return ""
	case kind != "checkbox" && kind != "radio":
		return " [" + attribute(input, "value") + "] "
	case hasAttribute(input, "checked"):
		return " [x] "
	}
	return " [ ] "
}

// credentialParameter matches the name of a query's parameter that may grant something.
var credentialParameter = regexp.MustCompile(`(?i)token|key|secret|sig|csrf|xsrf|auth|sess|^sid$|code|nonce|pass|state|hash`)

// shownAddress returns a link's address, which often has the ID that another tool needs. Of its query it
// keeps the IDs and the values that are too short to be a token. A script or data is no address.
func shownAddress(href string) string {
	address, _, _ := strings.Cut(strings.TrimSpace(href), "#")
	path, query, _ := strings.Cut(address, "?")
	if scheme, _, _ := strings.Cut(strings.ToLower(path), ":"); scheme == "javascript" || scheme == "data" {
		return ""
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		escapedName, value, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escapedName)
		return value == "" || name == "" || credentialParameter.MatchString(name) || len(value) >= 16 && !strings.HasSuffix(strings.ToLower(name), "id")
	})
	return strings.TrimSuffix(path+"?"+strings.Join(kept, "&"), "?")
}

func attribute(token html.Token, name string) string {
	for _, each := range token.Attr {
		if each.Key == name {
			return each.Val
		}
	}
	return ""
}

func hasAttribute(token html.Token, name string) bool {
	return slices.ContainsFunc(token.Attr, func(each html.Attribute) bool { return each.Key == name })
}
