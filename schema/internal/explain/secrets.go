package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// Searching for secrets is bounded. Past these limits, text is left out unsearched.
const (
	maxSecrets      = 200
	maxSearchedText = 2000
)

const mask = "***"

// An Explainer words the faults of one input. The zero Explainer knows of no secrets.
type Explainer struct {
	secretNames map[string]bool
	// fieldNames are the keys that the schema has. Any other came from the caller, and may be a secret.
	fieldNames map[string]bool
	// secrets has each string, number and key within the input's secret fields.
	secrets []string
}

// New returns an explainer for verified JSON, or for none if input is nil. A field is
// secret, at any depth, if it has one of the given names.
func New(root *shape.Shape, secretNames []string, input []byte) *Explainer {
	e := &Explainer{}
	if len(secretNames) == 0 {
		return e
	}
	e.secretNames, e.fieldNames = map[string]bool{}, map[string]bool{}
	for _, name := range secretNames {
		e.secretNames[name] = true
	}
	for s := range root.All() {
		for i := range s.Fields {
			e.fieldNames[s.Fields[i].Name] = true
		}
	}
	if input != nil {
		text := scan.Trusted(input)
		e.findSecrets(text, text.Root(), false)
	}
	return e
}

func (e *Explainer) findSecrets(text *scan.Text, at int, secret bool) {
	switch first := text.Byte(at); {
	case first == '[':
		for _, item := range text.Items(at) {
			e.findSecrets(text, item, secret)
		}
	case first == '{':
		for name, value := range text.Members(at) {
			if secret && !e.fieldNames[string(name)] {
				e.addSecret(name)
			}
			e.findSecrets(text, value, secret || e.secretNames[string(name)])
		}
	case secret:
		e.addSecret(scalarText(text.Value(at)))
	}
}

func (e *Explainer) addSecret(secret []byte) {
	if len(secret) > 0 && len(e.secrets) <= maxSecrets && !slices.Contains(e.secrets, string(secret)) {
		e.secrets = append(e.secrets, string(secret))
	}
}

// scalarText returns the text of a string or a number, and nil for any other value.
func scalarText(value []byte) []byte {
	switch {
	case len(value) == 0:
		return nil
	case value[0] == '"':
		return scan.Unquote(value)
	case scan.IsNumber(value[0]):
		return value
	}
	return nil
}

// holdsSecret reports whether a value may repeat a secret, as when a password is also sent as an email.
func (e *Explainer) holdsSecret(value []byte) bool {
	return len(e.secrets) > 0 && e.mayEcho(string(scalarText(value)))
}

func (e *Explainer) mayEcho(text string) bool {
	if text == "" || len(e.secrets) == 0 {
		return false
	}
	return len(e.secrets) > maxSecrets || len(text) > maxSearchedText ||
		slices.ContainsFunc(e.secrets, func(secret string) bool { return strings.Contains(text, secret) })
}

func (e *Explainer) maskKey(key string) string {
	if !e.fieldNames[key] && e.mayEcho(key) {
		return mask
	}
	return key
}

// MaskPath removes the input's secrets from a path that the application wrote. A path made
// only of the schema's own field names and of indexes can hold none.
func (e *Explainer) MaskPath(path string) string {
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' || c == '[' || c == ']' }) {
		isIndex := len(step) < 4 && strings.Trim(step, "0123456789") == ""
		if len(e.secrets) > 0 && !e.fieldNames[step] && !isIndex {
			if len(e.secrets) > maxSecrets || len(path) > maxSearchedText {
				return ""
			}
			return e.Mask(path)
		}
	}
	return path
}

// Mask removes the input's secrets, as they are and as Go quotes them, from a message that
// the application wrote. It marks them all before it replaces any, so secrets may overlap,
// and a mask is never searched for the next secret.
func (e *Explainer) Mask(message string) string {
	if len(e.secrets) == 0 {
		return message
	}
	if len(e.secrets) > maxSecrets || len(message) > maxSearchedText {
		return "is not valid; the reason is left out, since it might show a secret"
	}
	covered := make([]bool, len(message))
	for _, secret := range e.secrets {
		if len(secret) <= len(message) {
			quoted := strconv.Quote(secret)
			cover(covered, message, secret)
			cover(covered, message, quoted[1:len(quoted)-1])
		}
	}
	var out strings.Builder
	for i, isCovered := range covered {
		if !isCovered {
			out.WriteByte(message[i])
		} else if i == 0 || !covered[i-1] {
			out.WriteString(mask)
		}
	}
	return out.String()
}

func cover(covered []bool, text, secret string) {
	for start := 0; ; {
		found := strings.Index(text[start:], secret)
		if found < 0 {
			return
		}
		start += found
		for range len(secret) {
			covered[start] = true
			start++
		}
	}
}
