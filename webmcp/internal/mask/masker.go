// Package mask keeps the values of secret fields out of text and JSON.
//
// A secret field is replaced by its name, which is exact. An echo of its value elsewhere
// is found by searching, which cannot be: see [Masker.Text] for what is recognised.
// All of it takes time in step with the text plus the secrets.
package mask

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
)

// Placeholder stands where a secret was.
const Placeholder = "[secret]"

// A Masker knows the secrets of one call, and of the calls that it makes. The zero value
// knows none. It is safe for concurrent use.
type Masker struct {
	active atomic.Bool

	mu     sync.Mutex
	fields []*Fields
	unread [][]byte // given to Learn, and not searched until something has to be masked
	index  *index
}

// Declare adds the names of some fields.
func (m *Masker) Declare(fields *Fields) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.Contains(m.fields, fields) {
		m.fields = append(m.fields, fields)
	}
	if len(fields.secret) > 0 {
		m.active.Store(true)
	}
}

// Active reports whether any secret field has been declared.
func (m *Masker) Active() bool { return m.active.Load() }

// Learn takes note of the values that secret fields have in data, which is JSON, or was
// meant to be. The caller must not change data afterwards.
func (m *Masker) Learn(data []byte) {
	if !m.Active() {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.unread) == 0 || !bytes.Equal(data, m.unread[len(m.unread)-1]) {
		m.unread = append(m.unread, data)
	}
}

// Text replaces each echo of a secret with [Placeholder]. It recognises a secret in either
// case of ASCII letters, as it is and as Go, JSON, HTML and URLs escape it, and also 12 or
// more bytes from within one, or a whole word of six. A secret of under four bytes is
// recognised only where it is not part of a longer word or number.
func (m *Masker) Text(text string) string {
	if !m.Active() {
		return text
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.cover(text)
}

var pathPunctuation = regexp.MustCompile(`\[\d+\]|\["|"\]|\.`)

// Path is Text for a location such as items[2].qty. One that is made only of declared
// names is left alone, even if someone's password is "password".
func (m *Masker) Path(path string) string {
	if !m.Active() {
		return path
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if slices.ContainsFunc(pathPunctuation.Split(path, -1), func(name string) bool { return name != "" && !m.isDeclared(name) }) {
		return m.cover(path)
	}
	return path
}

// The methods below need m.mu to be held.

func (m *Masker) isSecret(name string) bool {
	name = strings.ToLower(name) // a sender may have mistaken the case
	return slices.ContainsFunc(m.fields, func(f *Fields) bool { return f.secret[name] })
}

func (m *Masker) isDeclared(name string) bool {
	return slices.ContainsFunc(m.fields, func(f *Fields) bool { return f.declared[name] })
}

func (m *Masker) cover(text string) string {
	if m.index == nil {
		m.index = newIndex()
	}
	for _, fields := range m.fields {
		if len(fields.secret) == 0 {
			continue
		}
		for _, data := range m.unread {
			_ = collector{Masker: m, of: fields}.collect(lenientDecoder(data), fields.root, false) // what comes before a syntax error still counts
		}
	}
	m.unread = nil
	return m.index.cover(text)
}

// maxQuoting bounds how many times JSON inside a string, inside a string, is unwrapped.
const maxQuoting = 3

// A collector finds the values of the fields that one declaration calls secret.
type collector struct {
	*Masker
	of      *Fields
	quoting int
}

// collect adds the secrets in the decoder's next value to the index.
func (c collector) collect(dec *jsontext.Decoder, place Place, secret bool) error {
	switch dec.PeekKind() {
	case '[':
		item := place.Item()
		return eachMember(dec, func(string) error { return c.collect(dec, item, secret) })
	case '{':
		return eachMember(dec, func(name string) error {
			if secret && !c.isDeclared(name) { // the keys of a secret map are secret too
				c.index.add(name)
			}
			member := place.Member(name)
			return c.collect(dec, member, secret || c.of.secret[strings.ToLower(name)] && !member.IsOrdinary())
		})
	}
	token, err := dec.ReadToken()
	if err != nil || token.Kind() != '"' && token.Kind() != '0' {
		return err
	}
	text := token.String()
	if secret {
		c.index.add(text)
	}
	// Models often send an object or a list as a string of JSON.
	if trimmed := strings.TrimSpace(text); c.quoting < maxQuoting && trimmed != "" && (trimmed[0] == '{' || trimmed[0] == '[') {
		c.quoting++
		_ = c.collect(lenientDecoder([]byte(trimmed)), place, secret)
	}
	return nil
}
