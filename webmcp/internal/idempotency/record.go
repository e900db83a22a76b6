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
	// Abandoned, in an owner's note, says that the write was never begun and never will be.
	Abandoned bool `json:"abandoned,omitzero"`

	stored []byte // what the record was decoded from
}

// A fingerprint tells a repeat from another call that has the same key.
type fingerprint struct {
	// Call is a digest of the tool, the URL and the input as the handler gets it.
	Call digest `json:"call"`
	// Sent is the same digest with the input as it arrived, if that differs. It still
	// identifies a repeat when a rule or a default has changed since the first call.
	Sent digest `json:"sent,omitzero"`
}

func (f fingerprint) matches(other fingerprint) bool {
	return f.has(other.Call) || other.Sent != digest{} && f.has(other.Sent)
}

func (f fingerprint) has(d digest) bool { return d == f.Call || d == f.Sent }

// replyTo returns what a later request with the record's key is told.
func (r *record) replyTo(later fingerprint) (Reply, error) {
	switch {
	case !r.matches(later):
		return Reply{}, ErrKeyReused
	case r.Result == nil:
		return Reply{}, ErrUnknown
	}
	return Reply{Result: r.Result, Status: r.Status, Replayed: true}, nil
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
