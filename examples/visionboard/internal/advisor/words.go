package advisor

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// shortestStart is how many letters of a word are enough to find it.
const shortestStart = 3

var (
	// wordPattern matches a word with any others that are joined to it, as in Wi-Fi or landlord's.
	wordPattern = regexp.MustCompile(`[\pL\pN\pM]+([-'’.][\pL\pN\pM]+)*`)
	// ending matches what English adds to a word, if enough of the word is left.
	ending    = regexp.MustCompile(`(?i)^(.{3,}?)(ing|ie[sd]|e[sd]?|y|s)?$`)
	stopWords = strings.Fields("a an and are at by for from in is it of on or s the to with")
)

// A matcher finds the words of a query in text, whatever their case and accents. A word of the
// query may be only the start of one in the text. It is not safe for concurrent use.
type matcher struct {
	collator    *collate.Collator
	keys, stems map[string]string
	terms       []string
}

func newMatcher(query string) *matcher {
	m := &matcher{collator: collate.New(language.Und, collate.Loose), keys: map[string]string{}, stems: map[string]string{}}
	words := wordPattern.FindAllString(query, -1)
	m.terms = slices.DeleteFunc(slices.Clone(words), isStopWord)
	if len(m.terms) == 0 {
		m.terms = words
	}
	return m
}

func isStopWord(word string) bool { return slices.Contains(stopWords, strings.ToLower(word)) }

func partsOf(word string) []string { return strings.FieldsFunc(word, unicode.IsPunct) }

// key is the same for Łódź and lodz, and for Wi-Fi and wifi. That of a word's start is the start of the word's.
func (m *matcher) key(word string) string {
	key, known := m.keys[word]
	if !known {
		key = string(m.collator.KeyFromString(new(collate.Buffer), strings.Join(partsOf(word), "")))
		m.keys[word] = key
	}
	return key
}

// find returns how many of the query's terms the text has, and the offset of the first.
func (m *matcher) find(text string) (count, first int) {
	words := wordPattern.FindAllStringIndex(text, -1)
	indexOf := func(term string) int {
		return slices.IndexFunc(words, func(span []int) bool { return m.begins(term, text[span[0]:span[1]]) })
	}
	for _, term := range m.terms {
		at := indexOf(term)
		if parts := slices.DeleteFunc(partsOf(term), isStopWord); at < 0 && len(parts) > 0 &&
			!slices.ContainsFunc(parts, func(part string) bool { return indexOf(part) < 0 }) {
			at = indexOf(parts[0]) // the text has the term's parts as words of their own
		}
		if at < 0 {
			continue
		}
		if count == 0 {
			first = words[at][0]
		}
		count++
	}
	return count, first
}

// begins reports whether a term is the start of a word, or of one of its parts.
func (m *matcher) begins(term, word string) bool {
	if strings.ContainsFunc(word, isUnspaced) {
		return strings.Contains(strings.ToLower(word), strings.ToLower(term))
	}
	start, stem := m.key(term), m.stem(term)
	number := strings.TrimLeftFunc(word, unicode.IsLetter) // as in v2.1
	return start != "" && slices.ContainsFunc(append(partsOf(word), word, number), func(part string) bool {
		return m.key(m.stem(part)) == m.key(stem) ||
			utf8.RuneCountInString(term) >= shortestStart && strings.HasPrefix(m.key(part), start) ||
			utf8.RuneCountInString(stem) > shortestStart && strings.HasPrefix(m.key(part), m.key(stem))
	})
}

// stem is the same for plan and planning, for box and boxes, and for copy and copies.
func (m *matcher) stem(word string) string {
	stem, known := m.stems[word]
	if !known {
		stem = ending.ReplaceAllString(word, "$1")
		if last := len(stem) - 1; last > 2 && stem != word && stem[last] == stem[last-1] && strings.ContainsRune("bdgmnprt", rune(stem[last])) {
			stem = stem[:last]
		}
		m.stems[word] = stem
	}
	return stem
}

// isUnspaced reports a letter of a script that puts no spaces between its words, or none before their particles.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
}
