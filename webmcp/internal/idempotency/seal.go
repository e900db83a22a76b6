package idempotency

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"net/http"
	"strings"
)

// What a reply tells the browser to keep, such as a session's cookie, is stored under a cipher
// whose key is made from the write's key and credentials. So the store cannot read it, and a
// repeat gets it only from a browser that still has the cookies which it had before the write.
// What the first reply could not deliver is sealed by the write's key alone, which is secret.

func (w *Write) seal(reply Reply) []byte {
	if reply.ForBrowser == nil || w.Request == nil || !isSecretKey(w.Key) {
		return nil
	}
	header := w.Request.Header
	if reply.Undelivered {
		header = keyAlone
	}
	return w.cipher(header).Seal(nil, nil, reply.ForBrowser, nil)
}

// unseal returns nil if the write's credentials are not those that it was sealed with.
func (w *Write) unseal(sealed []byte) []byte {
	if sealed == nil || w.Request == nil {
		return nil
	}
	forBrowser, err := w.cipher(w.Request.Header).Open(nil, nil, sealed, nil)
	if err != nil {
		forBrowser, _ = w.cipher(keyAlone).Open(nil, nil, sealed, nil)
	}
	return forBrowser
}

// keyAlone stands for the credentials. It is not empty, as those of a first visit are.
var keyAlone = http.Header{"Cookie": {"\n"}}

func (w *Write) cipher(header http.Header) cipher.AEAD {
	credentials, _ := senderHeaders(header)
	key := sha256.Sum256(appendQuoted(credentials, "seal", w.Key, strings.Join(header["Cookie"], "; "), header.Get("Authorization")))
	block, _ := aes.NewCipher(key[:])                // fails only on a key of another size
	sealer, _ := cipher.NewGCMWithRandomNonce(block) // fails only on a cipher other than AES
	return sealer
}
