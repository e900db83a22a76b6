package idempotency

import (
	"encoding/hex"
	"encoding/json"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A record is what a [Store] holds for one write. Replicas of different releases
// share records, so a field may be added but never changed.
type record struct {
	fingerprint
	// Owner names the attempt that claimed the key, until there is a result.
	Owner string `json:"owner,omitzero"`
	// Beat counts up while the write runs, to show that its process is alive.
	Beat int `json:"beat,omitzero"`
	// Progress is the running write's last report.
	Progress jsontext.Value `json:"progress,omitzero"`
	Result   jsontext.Value `json:"result,omitzero"`
	Status   int            `json:"status,omitzero"`
	// MayRetry says that the write did nothing. The next attempt has a record of its own; see nextKey.
	MayRetry bool `json:"mayRetry,omitzero"`
	// Sealed is the reply's ForBrowser.
	Sealed []byte `json:"sealed,omitzero"`
	// Abandoned, in an owner's note, says that the write was never begun and never will be.
	Abandoned bool `json:"abandoned,omitzero"`

	stored []byte // what the record was decoded from
}

func recordOf(f fingerprint, reply Reply) *record {
	return &record{fingerprint: f, Result: reply.Result, Status: reply.Status, MayRetry: reply.MayRetry, Sealed: reply.ForBrowser}
}

// A fingerprint tells a repeat from another call that has the same key.
type fingerprint struct {
	// Call is a digest of the tool, the URL and the input as the handler gets it.
	Call digest `json:"call"`
	// Sent is the same digest with the input as it arrived, if that differs. It still
	// identifies a repeat when a rule or a default has changed since the first call.
	Sent digest `json:"sent,omitzero"`
	// Headers is a digest of the headers that may or may not name the sender. It is zero if the
	// sender is known by other means, and in a record of a release that did not look at them.
	Headers digest `json:"headers,omitzero"`
	// Sender is a digest of the sender's cookies and credentials, where the record's key does not depend on them.
	Sender digest `json:"sender,omitzero"`
}

// mismatch returns nil if a later call is a repeat of this one, and otherwise why it is not.
func (f fingerprint) mismatch(later fingerprint) error {
	switch isSameCall := f.has(later.Call) || later.Sent != (digest{}) && f.has(later.Sent); {
	case !isSameCall:
		return ErrKeyReused
	case differ(f.Headers, later.Headers), differ(f.Sender, later.Sender):
		return ErrOtherSender
	}
	return nil
}

// differ reports whether two digests are both known, and are not the same.
func differ(a, b digest) bool { return a != b && a != digest{} && b != digest{} }

func (f fingerprint) matches(later fingerprint) bool { return f.mismatch(later) == nil }

func (f fingerprint) has(d digest) bool { return d == f.Call || d == f.Sent }

// replyTo returns what a later request with the record's key is told.
func (r *record) replyTo(later fingerprint) (Reply, error) {
	switch err := r.mismatch(later); {
	case err != nil:
		return Reply{}, err
	case r.Result == nil:
		return Reply{}, ErrUnknown
	}
	return Reply{Result: r.Result, Status: r.Status, MayRetry: r.MayRetry, ForBrowser: r.Sealed, Replayed: true}, nil
}

// verbatim leaves a result's bytes alone, so that a replay is the same as the first reply.
var verbatim = jsonv2.JoinOptions(jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func (r *record) encode() []byte {
	data, _ := jsonv2.Marshal(r, verbatim) // the result came from an encoder
	return append(data, '\n')
}

// decodeRecord returns nil if there is no data.
func decodeRecord(data []byte) (*record, error) {
	if data == nil {
		return nil, nil
	}
	r := &record{stored: data}
	return r, json.Unmarshal(data, r)
}

// A digest is the first half of a SHA-256 sum. It is stored in hexadecimal.
type digest [16]byte

func (d digest) String() string { return hex.EncodeToString(d[:]) }

func (d digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

func (d *digest) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(d)) {
		return fmt.Errorf("a digest has %d characters", len(text))
	}
	_, err := hex.Decode(d[:], text)
	return err
}
