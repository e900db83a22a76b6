package pattern

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A translation is one pattern spelt in both dialects, piece by piece.
type translation struct {
	ecma, goSyntax strings.Builder
	// needsParsing reports something of Go's, such as (?i), that ECMA-262 has no piece for.
	needsParsing bool

	rest    string // what is left of the source
	inClass bool
}

// ECMA-262's \s and \S, as the insides of a Go class.
const (
	spaces    = `\t-\r \x{A0}\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`
	notSpaces = `\x00-\x08\x0E-\x1F!-\x{9F}\x{A1}-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
)

// special are the characters that ECMA-262 needs, and allows, a backslash before.
const special = `^$\.*+?()[]{}|/`

var (
	countedRepeat   = regexp.MustCompile(`^\{\d+(,\d*)?\}`)
	repeatedAnchor  = regexp.MustCompile(`^([$^]|\\[AbBz])([*+?]|\{\d)`)
	flags           = regexp.MustCompile(`^\(\?[imsU-]`)
	namedGroup      = regexp.MustCompile(`^\(\?P?<\w+>`)
	posixClass      = regexp.MustCompile(`^\[:\^?[a-z]+:\]`)
	classEscape     = regexp.MustCompile(`^\\([dDsSwW]|[pP](\{[^}]*\}|\w))`)
	characterEscape = regexp.MustCompile(`^\\(u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|u[[:xdigit:]]{4}|[ux]\{[[:xdigit:]]{1,6}\}|c[A-Za-z])`)
)

func translate(source string) *translation {
	t := &translation{rest: source}
	for t.rest != "" {
		switch {
		case !t.inClass && repeatedAnchor.MatchString(t.rest):
			t.needsParsing = true
			t.copy(2)
		case t.rest[0] == '\\' && len(t.rest) > 1:
			t.escape()
		case t.inClass:
			t.classCharacter()
		default:
			t.character()
		}
	}
	return t
}

// replace consumes length bytes of the source, and writes them in each dialect.
func (t *translation) replace(length int, ecma, goSyntax string) {
	t.ecma.WriteString(ecma)
	t.goSyntax.WriteString(goSyntax)
	t.rest = t.rest[length:]
}

// copy consumes bytes that both dialects read alike.
func (t *translation) copy(length int) { t.replace(length, t.rest[:length], t.rest[:length]) }

func (t *translation) character() {
	switch c := t.rest[:1]; {
	case c == ".":
		t.replace(1, c, `[^\n\r\x{2028}\x{2029}]`)
	case c == "[":
		t.openClass()
	case countedRepeat.MatchString(t.rest):
		t.copy(len(countedRepeat.FindString(t.rest)))
	case c == "{" || c == "}" || c == "]":
		t.replace(1, `\`+c, `\`+c)
	case strings.HasPrefix(t.rest, lineStart):
		t.replace(len(lineStart), lineStart, "(?m:^)")
	case strings.HasPrefix(t.rest, lineEnd):
		t.replace(len(lineEnd), lineEnd, "(?m:$)")
	case namedGroup.MatchString(t.rest):
		t.openNamedGroup(namedGroup.FindString(t.rest))
	case flags.MatchString(t.rest):
		t.needsParsing = true
		t.copy(1)
	default:
		t.copy(1)
	}
}

// openNamedGroup drops a name that only Go allows, since no name changes what is matched.
func (t *translation) openNamedGroup(opening string) {
	ecma := opening
	if opening[2] == 'P' || unicode.IsDigit(rune(opening[3])) || strings.Contains(t.ecma.String(), opening) {
		ecma = "("
	}
	t.replace(len(opening), ecma, "(")
}

// openClass minds that [] and [^] are whole classes in ECMA-262, and in Go begin one with a bracket in it.
func (t *translation) openClass() {
	for whole, inGo := range map[string]string{"[]": `[^\x00-\x{10FFFF}]`, "[^]": `[\x00-\x{10FFFF}]`} {
		if strings.HasPrefix(t.rest, whole) {
			t.needsParsing = t.needsParsing || closesLater(t.rest[len(whole):])
			t.replace(len(whole), whole, inGo)
			return
		}
	}
	t.inClass = true
	t.copy(1)
}

// closesLater reports whether text has a ] before any [.
func closesLater(text string) bool {
	i := strings.IndexAny(text, "[]")
	return i >= 0 && text[i] == ']'
}

func (t *translation) classCharacter() {
	switch c := t.rest[0]; {
	case c == ']':
		t.inClass = false
		t.copy(1)
	case posixClass.MatchString(t.rest):
		t.needsParsing = true
		t.copy(len(posixClass.FindString(t.rest)))
	case c == '[':
		t.replace(1, "[", `\[`)
	case c == '-' && classEscape.MatchString(t.rest[1:]) && !strings.HasSuffix(t.ecma.String(), "["):
		t.replace(1, `\-`, `\-`) // a range cannot end in a class
	case c == '-' && classEscape.MatchString(t.rest[1:]):
		t.replace(1, "-", `\-`)
	default:
		t.copy(1)
	}
}

func (t *translation) escape() {
	c, size := utf8.DecodeRuneInString(t.rest[1:])
	switch {
	case classEscape.MatchString(t.rest):
		t.class(classEscape.FindString(t.rest))
	case characterEscape.MatchString(t.rest):
		t.codePoint(characterEscape.FindString(t.rest))
	case c == 'b' && t.inClass:
		t.replace(2, `\b`, `\x08`)
	case c == 'A':
		t.replace(2, "^", "^")
	case c == 'z':
		t.replace(2, "$", "$")
	case strings.ContainsRune(special+"bBfnrtvx", c), c == '-' && t.inClass:
		t.copy(2)
	case c == '0' && (len(t.rest) == 2 || !unicode.IsDigit(rune(t.rest[2]))):
		t.replace(2, `\0`, `\x00`)
	case c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)):
		t.needsParsing = true
		t.copy(2)
	default: // a needless backslash, which the u flag forbids
		t.replace(1+size, string(c), fmt.Sprintf(`\x{%X}`, c))
	}
}

// class translates an escape that stands for many characters.
func (t *translation) class(escape string) {
	ecma, inGo := escape, escape
	switch letter := escape[1]; {
	case letter == 'p' || letter == 'P':
		ecma, inGo = t.property(escape)
	case letter == 's' && t.inClass:
		inGo = spaces
	case letter == 'S' && t.inClass:
		inGo = notSpaces
	case letter == 's':
		inGo = "[" + spaces + "]"
	case letter == 'S':
		inGo = "[^" + spaces + "]"
	}
	t.replace(len(escape), ecma, inGo)
	switch {
	case !t.inClass || !strings.HasPrefix(t.rest, "-"):
	case strings.HasPrefix(t.rest, "-]"):
		t.replace(1, "-", `\-`)
	default:
		t.replace(1, `\-`, `\-`) // a range cannot begin with a class
	}
}

// property translates \pL, \p{Greek} and the like. Go is loose about case, and has no
// prefix for a script; ECMA-262 is exact, and needs one.
func (t *translation) property(escape string) (ecma, inGo string) {
	name := strings.Trim(escape[2:], "{}")
	key, value, hasKey := strings.Cut(name, "=")
	written := func(name string) string { return escape[:2] + "{" + name + "}" }
	switch {
	case hasKey && (key == "Script" || key == "sc" || key == "General_Category" || key == "gc"):
		return escape, written(value)
	case unicode.Scripts[name] != nil:
		return written("Script=" + name), written(name)
	case unicode.Categories[name] == nil && unicode.CategoryAliases[name] == "" && name != "Any" && name != "ASCII":
		t.needsParsing = true
	}
	return written(name), written(name)
}

// codePoint translates an escape that stands for one character.
func (t *translation) codePoint(escape string) {
	hex := func(digits string) rune {
		n, _ := strconv.ParseInt(strings.Trim(digits, "{}"), 16, 32) // characterEscape has matched them
		return rune(n)
	}
	ecma, c := escape, rune(0)
	switch {
	case escape[1] == 'c':
		c = rune(escape[2] % 32)
	case strings.Count(escape, `\u`) == 2:
		c = utf16.DecodeRune(hex(escape[2:6]), hex(escape[8:]))
	default:
		ecma, c = `\u`+escape[2:], hex(escape[2:])
	}
	t.replace(len(escape), ecma, fmt.Sprintf(`\x{%X}`, c))
}
