// Package mask keeps two kinds of value out of text and JSON: those of secret fields, and those
// that only the person gives.
//
// A field is masked by its place in the schema, which is exact. An echo of its value elsewhere is
// found by searching, which cannot be: see [Masker.Text] for what is recognised. All of it takes
// time in step with the text plus the values.
package mask

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// The placeholders stand where a value was.
const (
	Placeholder       = "[secret]"
	PersonPlaceholder = "[from the person]"
)

// A Masker knows the secrets and the person's values of one call, and of the calls that it makes.
// The zero value knows none. It is safe for concurrent use.
type Masker struct {
	hasSecrets, hasPersons atomic.Bool

	mu     sync.Mutex
	fields []*Fields
	// Documents are not read, and the indexes not made, until something has to be masked.
	unread           []document
	unreadPersons    [][]byte
	secrets, persons *index
}

type document struct {
	data  []byte
	shape *shape.Shape
}

// Declare adds the names of some fields.
func (m *Masker) Declare(fields *Fields) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.Contains(m.fields, fields) {
		m.fields = append(m.fields, fields)
	}
	if len(fields.secret) > 0 {
		m.hasSecrets.Store(true)
	}
}

// Active reports whether the masker has anything to mask.
func (m *Masker) Active() bool { return m.hasSecrets.Load() || m.hasPersons.Load() }

// Learn takes note of the values that secret fields have in data, which is JSON, or was meant to
// be. Its shape may be nil. The caller must not change data afterwards.
func (m *Masker) Learn(data []byte, s *shape.Shape) {
	if !m.hasSecrets.Load() {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.ContainsFunc(m.unread, func(d document) bool { return d.shape == s && bytes.Equal(d.data, data) }) {
		m.unread = append(m.unread, document{data, s})
	}
}

// LearnPersons takes note of the values of some members of an input, which the person has given.
func (m *Masker) LearnPersons(input []byte, names []string) {
	if len(names) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.hasPersons.Store(true)
	for name, value := range rawjson.Members(input) {
		isKnown := func(known []byte) bool { return bytes.Equal(known, value) }
		if slices.Contains(names, string(name)) && !slices.ContainsFunc(m.unreadPersons, isKnown) {
			m.unreadPersons = append(m.unreadPersons, value)
		}
	}
}

// Text replaces each echo of a secret with [Placeholder]. It recognises a secret in either case of
// ASCII letters, as it is, in base64, and as Go, JSON, HTML and URLs escape it, and also 8 or more
// bytes from within one, or a whole word of six. A secret of under four bytes is recognised only
// where it is not part of a longer word or number.
func (m *Masker) Text(text string) string {
	if !m.hasSecrets.Load() {
		return text
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.secretIndex().inText(text)
}

// PersonText is [Masker.Text] for the person's values. One of under six bytes must be a whole word.
func (m *Masker) PersonText(text string) string {
	if !m.hasPersons.Load() {
		return text
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.personIndex().inText(text)
}

// ForLog masks both kinds of value.
func (m *Masker) ForLog(text string) string { return m.PersonText(m.Text(text)) }

var pathPunctuation = regexp.MustCompile(`\[\d+\]|\["|"\]|\.`)

// Path applies mask to a location such as items[2].qty. One that is made only of declared names is
// left alone, even if someone's password is "password".
func (m *Masker) Path(path string, mask func(string) string) string {
	if !m.Active() {
		return path
	}
	m.mu.Lock()
	hasData := slices.ContainsFunc(pathPunctuation.Split(path, -1), func(name string) bool { return name != "" && !m.isDeclared(name) })
	m.mu.Unlock()
	if hasData {
		return mask(path)
	}
	return path
}

// The methods below need m.mu to be held.

// isSecret reports whether a member is secret. Its name decides only where the schema cannot: behind
// an interface, inside a type that writes itself, or where a sender has mistaken the name's case.
func (m *Masker) isSecret(name string, member Position) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(m.fields, func(f *Fields) bool { return f.secret[name] }) && !member.IsOrdinary()
}

func (m *Masker) isDeclared(name string) bool {
	return slices.ContainsFunc(m.fields, func(f *Fields) bool { return f.declared[name] })
}

func (m *Masker) secretIndex() *index {
	if m.secrets == nil {
		m.secrets = newIndex(Placeholder, 4)
	}
	for _, d := range m.unread {
		_ = m.collect(lenientDecoder(d.data), At(d.shape), false, 0) // what comes before a syntax error still counts
	}
	m.unread = nil
	return m.secrets
}

func (m *Masker) personIndex() *index {
	if m.persons == nil {
		m.persons = newIndex(PersonPlaceholder, shortValue)
	}
	for _, value := range m.unreadPersons {
		m.collectPersons(value)
		for item := range rawjson.Items(value) {
			m.collectPersons(item)
		}
	}
	m.unreadPersons = nil
	return m.persons
}

// collectPersons adds a text, a number or a file, which is all that the dialog has controls for.
func (m *Masker) collectPersons(value []byte) {
	switch rawjson.Kind(value) {
	case '[', 'n', 't', 'f':
	case '{':
		file, _ := files.Decode(value) // one that cannot be read never reaches the handler
		m.persons.add(file.Name)
		m.persons.addFile(string(file.Data), base64.StdEncoding.EncodeToString(file.Data[max(len(file.Data)/3-12, 0)*3:]))
	default:
		m.persons.add(rawjson.Text(value))
	}
}

// maxQuoting bounds how many times JSON inside a string, inside a string, is unwrapped.
const maxQuoting = 3

// collect adds the secrets in the decoder's next value to the index.
func (m *Masker) collect(dec *jsontext.Decoder, place Position, secret bool, quoting int) error {
	switch dec.PeekKind() {
	case '[':
		item := place.Item()
		return eachMember(dec, func(string) error { return m.collect(dec, item, secret, quoting) })
	case '{':
		return eachMember(dec, func(name string) error {
			if secret && !m.isDeclared(name) { // the keys of a secret map are secret too
				m.secrets.add(name)
			}
			member := place.Member(name)
			return m.collect(dec, member, secret || m.isSecret(name, member), quoting)
		})
	}
	token, err := dec.ReadToken()
	if err != nil || token.Kind() != '"' && token.Kind() != '0' {
		return err
	}
	text := token.String()
	if secret {
		m.secrets.add(text)
	}
	// Models often send an object or a list as a string of JSON.
	if trimmed := strings.TrimSpace(text); quoting < maxQuoting && trimmed != "" && (trimmed[0] == '{' || trimmed[0] == '[') {
		_ = m.collect(lenientDecoder([]byte(trimmed)), place, secret, quoting+1)
	}
	return nil
}
