package idempotency

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"hash/maphash"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// A Write is a call that carries an idempotency key.
type Write struct {
	Key, Tool string
	// User is empty for a caller who is not signed in, and Session may then name them.
	User, Tenant, Session string
	// Request carried the call, and Network is where it came from. Both may be zero.
	Request *http.Request
	Network netip.Prefix
	// Sent is the input as it arrived. Checked is the input with its repairs and defaults,
	// or nil if it was refused.
	Sent, Checked []byte
	// URI, if it is not empty, stands for the request's own.
	URI string
	// Made is when a page made the call, by the server's clock. It is zero if that is not known.
	Made time.Time
	// Reporter may be nil.
	Reporter Reporter
}

// An identity is all that the ledger keeps of a write. Its key and its fingerprint are
// stored, and replicas of different releases must agree on them, so the bytes that go into
// them can never change.
type identity struct {
	key digest
	// These are where earlier releases would have put the record, if not under key. senderKey is that
	// of one which bound every key to its sender, and cookieKey that of one which knew of no credentials
	// but Cookie and Authorization.
	senderKey, cookieKey digest
	fingerprint
	holders holders
}

func (w *Write) identify() identity {
	url := w.mountURL()
	id := w.bind(url)
	id.holders = w.holders()
	// The idempotency key salts the digests, since the input may hold a secret. The input is
	// sorted so that its spacing, its escapes and the order of its keys make no difference.
	prefix := appendQuoted(make([]byte, 0, 512), w.Key, w.Tool, url)
	switch {
	case w.Checked != nil:
		id.Call = digestOfValid(prefix, w.Checked)
	case isShallow(w.Sent):
		id.Call = digestOf(appendSorted(prefix, w.Sent))
	default:
		id.Call = digestOf(append(prefix, w.Sent...))
	}
	if w.Checked != nil && !bytes.Equal(w.Sent, w.Checked) {
		id.Sent = digestOfValid(prefix, w.Sent)
	}
	if id.Sent == id.Call {
		id.Sent = digest{}
	}
	return id
}

// bind ties the idempotency key to the user, or else to the request's URL and, unless the key is
// secret, to its sender. So no one is shown another's result.
func (w *Write) bind(url string) (id identity) {
	text := appendQuoted(append(make([]byte, 0, 512), '['), w.Key, w.Tenant, w.User)
	switch {
	case w.User == "" && w.Session != "":
		return identity{key: digestOfList(appendQuoted(text, w.Session))}
	case w.User != "" || w.Request == nil:
		return identity{key: digestOfList(text)}
	case IsPageKey(w.Key):
		return identity{key: digestOfList(appendQuoted(text, url))}
	}
	text = appendQuoted(text, url)
	id = bindToSender(text, w.Key, w.Request)
	switch {
	case isSecretKey(w.Key):
		id.Headers = digest{}
	case randomUUID.MatchString(w.Key):
		id.Sender = id.key
	default:
		return id
	}
	id.key, id.senderKey = digestOfList(text), id.key
	return id
}

// bindToSender adds a request's credentials to the text of a key.
func bindToSender(text []byte, key string, req *http.Request) (id identity) {
	text = appendQuoted(text, strings.Join(req.Header["Cookie"], "; "), req.Header.Get("Authorization"))
	if req.TLS != nil && len(req.TLS.PeerCertificates) > 0 {
		text = appendQuoted(text, string(req.TLS.PeerCertificates[0].Raw))
	}
	credentials, others := senderHeaders(req.Header)
	id.key, id.Headers = digestOfList(text), digestOf(appendQuoted(others, key))
	if credentials != nil {
		id.key, id.cookieKey = digestOf(append(text, credentials...)), id.key
	}
	return id
}

// digestOfList ends a list of quoted texts as fmt would, in place.
func digestOfList(text []byte) digest {
	text[len(text)-1] = ']'
	return digestOf(text)
}

// Digest returns bytes that are the same for two writes only if one would be a repeat of the other.
func (w *Write) Digest() []byte {
	id := w.identify()
	return append(id.key[:], id.Call[:]...)
}

func (w *Write) recordKey() digest { return w.bind(w.mountURL()).key }

func (w *Write) aliasKey() digest {
	key := w.recordKey()
	return digestOf(append(key[:], "alias"...))
}

// mountURL is the request's URL without the registry's own route. It starts from
// RequestURI, which http.StripPrefix leaves whole, and leaves out the host, which
// may differ between replicas.
func (w *Write) mountURL() string {
	if w.Request == nil {
		return ""
	}
	uri := cmp.Or(w.URI, w.Request.RequestURI)
	if uri == "" {
		uri = w.Request.URL.RequestURI()
	}
	path, query, _ := strings.Cut(uri, "?")
	return strings.TrimSuffix(strings.TrimSuffix(path, "call/"+w.Tool), "outcome/"+w.Tool) + "?" + query
}

// appendQuoted appends each text as fmt's %q would, and a space after it.
func appendQuoted(out []byte, texts ...string) []byte {
	for _, text := range texts {
		if isPlain(text) { // the usual case, in which strconv would take five times as long
			out = append(append(append(out, '"'), text...), '"', ' ')
		} else {
			out = append(strconv.AppendQuote(out, text), ' ')
		}
	}
	return out
}

func isPlain(text string) bool {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:len(digest{})])
}

// holders name who a record in memory counts against: its caller, and then its network.
// Someone who is not signed in can change their cookies at will, but not their network.
type holders [2]uint64

var holderSeed = maphash.MakeSeed()

func (w *Write) holders() holders {
	if w.User != "" || w.Request == nil {
		user := maphash.Comparable(holderSeed, [2]string{w.Tenant, cmp.Or(w.User, w.Session)})
		return holders{user, user}
	}
	credentials := [2]string{w.Request.Header.Get("Cookie"), w.Request.Header.Get("Authorization")}
	network := maphash.Comparable(holderSeed, w.Network.Addr().As16())
	return holders{maphash.Comparable(holderSeed, credentials) ^ network, network}
}
