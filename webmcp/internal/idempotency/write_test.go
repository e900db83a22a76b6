package idempotency

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// The first release made its digests with fmt, and the records that it stored must still be found.
func TestDigestsAreThoseOfTheFirstRelease(t *testing.T) {
	for _, text := range []string{"", "plain", `quote" and \`, "é\x00\x7f\xff", strings.Repeat("long", 500)} {
		req := httptest.NewRequest(http.MethodPost, "/a/outcome/add?x=1", nil)
		req.Header = http.Header{"Cookie": {text, "b=2"}, "Authorization": {text}}
		req.TLS = &tls.ConnectionState{PeerCertificates: []*x509.Certificate{{Raw: []byte(text)}}}
		w := Write{Key: text, Tool: "add", Tenant: text, Request: req, Checked: []byte(`{ "b": "\u00e9", "a": 1.0 }`)}
		w.Sent = w.Checked

		want := identity{key: digestOf(fmt.Appendf(nil, "%q", []string{text, text, "", "/a/?x=1", text + "; b=2", text, text})), holders: w.holders()}
		want.Call = digestOf(fmt.Appendf(nil, "%q %q %q %s", text, "add", "/a/?x=1", `{"a":1.0,"b":"é"}`))
		got := w.identify()
		if want.Headers = got.Headers; got != want { // That release did not look at other headers, and its records match any.
			t.Errorf("with %.20q: got %v; want %v", text, got, want)
		}
	}
}

func TestFingerprints(t *testing.T) {
	first := (&Write{Sent: []byte(`{"n":"1"}`), Checked: []byte(`{"n":1,"size":10}`)}).identify()
	for _, test := range []struct {
		name, sent, checked string
		want                bool
	}{
		{"the same once repaired", `{"n":1}`, `{"size":10,"n":1}`, true},
		{"a default has changed", `{"n":"1"}`, `{"n":1,"size":20}`, true},
		{"now refused", `{ "n": "1" }`, "", true},
		{"another input", `{"n":2}`, `{"n":2,"size":10}`, false},
		{"not JSON", `{"n":"1"`, "", false},
		{"too deep to sort", strings.Repeat(`{"a":`, 200) + "1" + strings.Repeat("}", 200), "", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			later := Write{Sent: []byte(test.sent)}
			if test.checked != "" {
				later.Checked = []byte(test.checked)
			}
			if got := first.matches(later.identify().fingerprint); got != test.want {
				t.Errorf("matches is %v; want %v", got, test.want)
			}
		})
	}
}
