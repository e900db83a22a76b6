package webmcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const maxKeyBytes = 255

// A record is what a [Store] holds for one write. Replicas of different releases
// share records, so a field may be added but never changed.
type record struct {
	// Call is a digest of the tool, the input and the URL.
	Call string `json:"call"`
	// Owner names the attempt that claimed the key.
	Owner string `json:"owner,omitempty"`
	// Beat counts up while the write runs, to show that its process is alive.
	Beat   int     `json:"beat,omitempty"`
	Result *Result `json:"result,omitempty"`
	Status int     `json:"status,omitempty"`
}

func (r record) encode() []byte {
	var data bytes.Buffer
	enc := json.NewEncoder(&data)
	enc.SetEscapeHTML(false)         // a replay has the very bytes of the first reply
	_ = enc.Encode(r)                // Result.Data came from an encoder
	return bytes.Clone(data.Bytes()) // without the spare capacity, which a store would keep
}

// recordKey binds the idempotency key to the caller, or else to the request's
// credentials and URL, so that no one is shown another's result.
func recordKey(call Call) string {
	parts := []string{call.IdempotencyKey, call.Caller.Tenant, call.Caller.User}
	if req := call.Request; call.Caller.User == "" && req != nil {
		parts = append(parts, mountURL(req, call.Tool), strings.Join(req.Header["Cookie"], "; "), req.Header.Get("Authorization"))
		if req.TLS != nil && len(req.TLS.PeerCertificates) > 0 {
			parts = append(parts, string(req.TLS.PeerCertificates[0].Raw))
		}
	}
	return digest(fmt.Appendf(nil, "%q", parts))
}

// callDigest is the same for inputs that differ only in spacing, the order of keys
// or repairs. The idempotency key salts it, since the input may hold a secret.
func callDigest(call Call, input json.RawMessage) string {
	sorted := jsontext.Value(slices.Clone(input))
	_ = sorted.Format(jsontext.ReorderRawObjects(true)) // the input has been parsed before
	return digest(fmt.Appendf(nil, "%q %q %q %s", call.IdempotencyKey, call.Tool, mountURL(call.Request, call.Tool), []byte(sorted)))
}

// mountURL is the request's URL without the registry's own route. It starts from
// RequestURI, which http.StripPrefix leaves whole, and leaves out the host, which
// may differ between replicas.
func mountURL(req *http.Request, tool string) string {
	if req == nil {
		return ""
	}
	uri := req.RequestURI
	if uri == "" {
		uri = req.URL.RequestURI()
	}
	path, query, _ := strings.Cut(uri, "?")
	return strings.TrimSuffix(strings.TrimSuffix(path, "call/"+tool), "outcome/"+tool) + "?" + query
}
