package mask

import (
	"regexp"
	"strings"
	"unicode"
)

// This file finds credentials in raw text by their names and their form. That is a guess, so it is used only to hide more.

const (
	// rawName also has the names of what the browser holds, which are no tool's fields.
	rawName = `[\w.-]*(?:` + credentialWords + `s?|[cx]srf|authorization|session.?id)`
	// quote is one in JSON, HTML or a script, or in a JSON string or an attribute that holds those.
	quote = `(?:\\?["']|&#3[49];|&quot;)`
)

var (
	isRawName = regexp.MustCompile(`(?i)^` + rawName + `$`).MatchString
	// beforeValue matches a name and what leads to its value, in JSON, a query, a form, a script, an attribute or an XML element.
	beforeValue = regexp.MustCompile(`(?i)^(<?)(` + rawName + `)(\]|%5D)?(` + quote + `?\s*[:=]\s*|>)(` + quote + `?)`)
	bareValue   = regexp.MustCompile(`^[^\s"'&<>,\[\]{}\\]+`)
	jsonString  = regexp.MustCompile(`^"(?:[^"\\]|\\.)*"?(\s*:)?`)

	control   = regexp.MustCompile(`(?i)<(?:input|meta)\s(?:"[^"]*"|'[^']*'|[^>])*`)
	attribute = regexp.MustCompile(`([\w-]+)\s*=\s*(\\?"[^"]*"|'[^']*'|[^\s>]+)`)
	parameter = regexp.MustCompile(`((?:\?|&|&amp;|\\u0026)([\w.-]+)=)([\w%+/=.~-]+)`)
	// selfEvident matches a JWT, a bearer token, and the password in a URL.
	selfEvident = regexp.MustCompile(`\beyJ[\w-]+\.[\w-]+\.[\w-]*|(\bBearer )[\w+/=.~-]*\d[\w+/=.~-]*|(://[^\s/:@"]*:)[^\s/@"]+(@)`)
	longRun     = regexp.MustCompile(`[A-Za-z0-9]{16}`)
)

func hideLikelyCredentials(text string) string {
	text = hideNamedValues(control.ReplaceAllStringFunc(text, hideControlValue))
	// A regular expression with no fixed start is slow, so these run only where they could match.
	if strings.Contains(text, "=") {
		text = parameter.ReplaceAllStringFunc(text, hideRandomParameter)
	}
	if strings.Contains(text, "eyJ") || strings.Contains(text, "Bearer ") || strings.Contains(text, "://") && strings.Contains(text, "@") {
		text = selfEvident.ReplaceAllString(text, "${1}${2}"+Placeholder+"${3}")
	}
	return text
}

func hideRandomParameter(pair string) string {
	if parts := parameter.FindStringSubmatch(pair); looksRandom(parts[2], parts[3]) {
		return parts[1] + Placeholder
	}
	return pair
}

// looksRandom reports whether a value has the form of a generated key, under a name that is not an ID's or a cursor's.
func looksRandom(name, value string) bool {
	const shortest = 20
	name = strings.ToLower(name)
	isMixed := value != strings.ToLower(value) && value != strings.ToUpper(value) && !strings.ContainsAny(value, "%+/. ")
	return len(value) >= shortest && strings.ContainsAny(value, "0123456789") && (isMixed || longRun.MatchString(value)) &&
		!strings.HasSuffix(name, "id") && !strings.HasSuffix(name, "cursor") && !pageToken.MatchString(name)
}

// hideControlValue hides the value of an input or a meta tag, whose attributes may come in any order.
func hideControlValue(tag string) string {
	attributes := map[string]string{}
	for _, parts := range attribute.FindAllStringSubmatch(tag, -1) {
		attributes[strings.ToLower(parts[1])] = strings.Trim(parts[2], `\"'`)
	}
	name, kind := strings.TrimSuffix(attributes["name"], "]"), strings.ToLower(attributes["type"])
	name = name[strings.LastIndexByte(name, '[')+1:]
	return attribute.ReplaceAllStringFunc(tag, func(pair string) string {
		key, written, _ := strings.Cut(pair, "=")
		value := strings.Trim(written, `\"' `)
		isValue := strings.EqualFold(strings.TrimSpace(key), "value") || strings.EqualFold(strings.TrimSpace(key), "content")
		if isValue && value != "" && (kind == "password" || isRawName(name) || kind == "hidden" && looksRandom(name, value)) {
			return key + "=" + strings.Replace(written, value, Placeholder, 1)
		}
		return pair
	})
}

// hideNamedValues hides each value that follows the name of a credential.
func hideNamedValues(text string) string {
	var out strings.Builder
	names := map[string]bool{}
	for {
		start, at := nextCredentialName(text, names)
		out.WriteString(text[:start])
		if text = text[start:]; at == nil {
			return out.String()
		}
		part := func(i int) string { return text[at[2*i]:at[2*i+1]] }
		isElement, name, separator, opening := part(1) != "", part(2), part(4), part(5)
		out.WriteString(text[:at[1]])
		text = text[at[1]:]
		isMember := strings.HasPrefix(separator, `"`) && strings.Contains(separator, ":")
		hidden, length := Placeholder, 0
		switch bare := bareValue.FindString(text); {
		case pageToken.MatchString(name):
		case separator == ">" && isElement:
			content, _, _ := strings.Cut(text, "<")
			length = len(strings.TrimRight(content, " \t\r\n"))
		case separator == ">":
		case opening != "":
			length = quotedLength(text, opening)
		case separator == "=":
			length = len(bare)
		case isMember && (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")):
			hidden, length = hideStrings(text)
		case isMember && bare != "null" && bare != "true" && bare != "false" && IsCredentialName(name): // max_tokens is a count
			hidden, length = `"`+Placeholder+`"`, len(bare)
		}
		if length > 0 {
			out.WriteString(hidden)
			text = text[length:]
		}
	}
}

// nextCredentialName returns where beforeValue next matches and its groups from there, or else the end of the text.
// Most words repeat, so isName remembers which are names of credentials.
func nextCredentialName(text string, isName map[string]bool) (start int, groups []int) {
	isOutsideName := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
	}
	for word := range strings.FieldsFuncSeq(text, isOutsideName) {
		start += strings.Index(text[start:], word)
		if _, isKnown := isName[word]; !isKnown && unicode.IsLetter(rune(word[len(word)-1])) {
			isName[word] = isRawName(word)
		}
		if isName[word] {
			from := len(strings.TrimSuffix(text[:start], "<"))
			if groups = beforeValue.FindStringSubmatchIndex(text[from:]); groups != nil {
				return from, groups
			}
		}
		start += len(word)
	}
	return len(text), nil
}

// quotedLength returns the length of the text before a closing quote.
func quotedLength(text, closing string) int {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], closing) {
			return i
		} else if text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

// hideStrings returns the object or list that text begins with, which may be cut short, with only its names and other scalars.
func hideStrings(text string) (hidden string, length int) {
	var out strings.Builder
	for depth := 0; length < len(text) && (depth > 0 || length == 0); {
		token := text[length : length+1]
		shown := token
		switch token {
		case "{", "[":
			depth++
		case "}", "]":
			depth--
		case `"`:
			parts := jsonString.FindStringSubmatch(text[length:])
			if token, shown = parts[0], parts[0]; parts[1] == "" {
				shown = `"` + Placeholder + `"`
			}
		}
		out.WriteString(shown)
		length += len(token)
	}
	return out.String(), length
}
