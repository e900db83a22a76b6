package mask

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// escapes are the ways in which programs commonly write a string into other text.
var escapes = []func(string) string{
	strings.TrimSpace,
	goEscape,
	func(s string) string { return goEscape(goEscape(s)) }, // an error that quotes another
	func(s string) string { return unquote(strconv.QuoteToASCII(s)) },
	jsonEscape,
	html.EscapeString,
	url.QueryEscape,
	url.PathEscape,
	func(s string) string { return html.EscapeString(url.PathEscape(s)) }, // an error page that shows its URL
	func(s string) string { return strings.ReplaceAll(url.PathEscape(s), "%2F", "/") },
	func(s string) string { return (&url.URL{Path: s}).EscapedPath() },
}

func goEscape(s string) string { return unquote(strconv.Quote(s)) }

func jsonEscape(s string) string {
	quoted, _ := json.Marshal(s) // strings always encode
	return unquote(string(quoted))
}

func unquote(quoted string) string { return quoted[1 : len(quoted)-1] }

// leastRun is the length from which a part of a secret that no escaping changes is itself
// searched for. That catches most of a secret which has been escaped in some other way.
const leastRun = 6

// spellings returns the forms in which a secret, given as the text of a JSON
// string or number, may be echoed. None is empty.
func spellings(secret string) []string {
	all := spellingsOfText(secret)
	if number, err := strconv.ParseFloat(secret, 64); err == nil {
		all = append(all, strconv.FormatFloat(number, 'g', -1, 64)) // as fmt prints a float64
	}
	if len(secret) >= leastStart {
		all = append(all, base64.RawStdEncoding.EncodeToString([]byte(secret)), base64.RawURLEncoding.EncodeToString([]byte(secret)))
	}
	data, err := base64.StdEncoding.DecodeString(secret) // as a []byte field holds it
	if err != nil || len(data) < leastStart {
		return all
	}
	if utf8.Valid(data) {
		all = append(all, spellingsOfText(string(data))...)
	}
	return append(all, fmt.Sprintf("%d", data), hex.EncodeToString(data))
}

func spellingsOfText(text string) []string {
	if text == "" {
		return nil
	}
	all := []string{text}
	if !strings.ContainsFunc(text, mayBeEscaped) {
		return all
	}
	for _, escape := range escapes {
		escaped := escape(text)
		if escaped != "" && !slices.Contains(all, escaped) {
			all = append(all, escaped)
		}
	}
	for run := range strings.FieldsFuncSeq(text, mayBeEscaped) {
		if len(run) >= leastRun {
			all = append(all, run)
		}
	}
	return all
}

func mayBeEscaped(r rune) bool {
	unreserved := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' || r == '_' || r == '.'
	return !unreserved
}
