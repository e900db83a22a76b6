package webmcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const mask = "[secret]"

var noScrubbing = strings.NewReplacer()

func (s *callState) hasSecrets() bool { return s.tool != nil && len(s.tool.Secrets) > 0 }

// rewrite copies JSON, passing each string, number and boolean through edit, which
// learns whether it lies under one of the secret names. It returns nil for broken JSON.
func rewrite(data []byte, secrets []string, edit func(value jsontext.Token, secret bool) jsontext.Token) json.RawMessage {
	var out bytes.Buffer
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	dec, enc := jsontext.NewDecoder(bytes.NewReader(data), lenient...), jsontext.NewEncoder(&out, lenient...)
	secretDepth := 0 // of the object whose secret member is being read
	for {
		depth := dec.StackDepth()
		container, length := dec.StackIndex(depth)
		token, err := dec.ReadToken()
		if err != nil {
			return nil
		}
		switch kind := token.Kind(); {
		case container == '{' && length%2 == 0 && (secretDepth == 0 || secretDepth == depth):
			if secretDepth = 0; kind == '"' && slices.Contains(secrets, token.String()) {
				secretDepth = depth
			}
		case container == '{' && length%2 == 0: // a name inside a secret
		case kind == '"' || kind == '0' || kind == 't' || kind == 'f':
			token = edit(token, secretDepth > 0)
		}
		if enc.WriteToken(token) != nil {
			return nil
		}
		if dec.StackDepth() == 0 {
			return bytes.TrimSpace(out.Bytes())
		}
	}
}

// scrubber removes the values of the call's secret fields from text, as they are
// and as Go, JSON and URLs escape them.
func (s *callState) scrubber() *strings.Replacer {
	if !s.hasSecrets() {
		return noScrubbing
	}
	input := s.call.Input
	if s.accepted.Load() {
		input = s.checked.input
	}
	var values, pairs []string
	rewrite(input, s.tool.Secrets, func(value jsontext.Token, secret bool) jsontext.Token {
		if text := value.String(); secret && text != "" && value.Kind() != 't' && value.Kind() != 'f' {
			inGo := strconv.Quote(text)
			inJSON, _ := json.Marshal(text)
			values = append(values, text, inGo[1:len(inGo)-1], string(inJSON[1:len(inJSON)-1]), url.QueryEscape(text))
		}
		return value
	})
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	pairs = append(pairs, mask, mask) // so that scrubbing twice changes nothing
	for _, value := range slices.Compact(values) {
		pairs = append(pairs, value, mask)
	}
	return strings.NewReplacer(pairs...)
}

func (s *callState) withoutSecrets(result Result) Result {
	if !s.hasSecrets() || result.Error.ID != "" {
		return result
	}
	scrub, clean := s.scrubber(), *result.Error
	clean.Message, clean.Faults = scrub.Replace(clean.Message), slices.Clone(clean.Faults)
	for i := range clean.Faults {
		clean.Faults[i].Message = scrub.Replace(clean.Faults[i].Message)
	}
	result.Error = &clean
	return result
}

// masked hides secret fields, and echoes of the input's secrets in other fields.
func (s *callState) masked(data json.RawMessage) json.RawMessage {
	if !s.hasSecrets() {
		return data
	}
	scrub := s.scrubber()
	return rewrite(data, s.tool.Secrets, func(value jsontext.Token, secret bool) jsontext.Token {
		switch {
		case secret:
			return jsontext.String(mask)
		case value.Kind() == '"':
			return jsontext.String(scrub.Replace(value.String()))
		}
		return value
	})
}

func (s *callState) maskedInput() json.RawMessage {
	input := s.call.Input
	switch {
	case s.accepted.Load():
		return s.masked(s.checked.input)
	case len(input) == 0:
		return json.RawMessage("null")
	case s.tool == nil || s.hasSecrets():
		if shape := rewrite(input, nil, func(jsontext.Token, bool) jsontext.Token { return jsontext.String(mask) }); shape != nil {
			return shape
		}
		input = json.RawMessage(mask)
	case json.Valid(input):
		return input
	}
	text, _ := json.Marshal(fmt.Sprintf("%.1000s", input))
	return text
}
