package idempotency

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"strings"
)

// What a reply tells the browser to keep, such as a session's cookie, is stored under a cipher
// whose key is made from the write's key and credentials. So the store cannot read it, and a
// repeat gets it only from a browser that still has the cookies which it had before the write.

func (w *Write) seal(forBrowser []byte) []byte {
	if forBrowser == nil || w.Request == nil || !isBrowserKey(w.Key) {
		return nil
	}
	return w.cipher().Seal(nil, nil, forBrowser, nil)
}

// unseal returns nil if the write's credentials are not those that it was sealed with.
func (w *Write) unseal(sealed []byte) []byte {
	if sealed == nil || w.Request == nil {
		return nil
	}
	forBrowser, _ := w.cipher().Open(nil, nil, sealed, nil)
	return forBrowser
}

func (w *Write) cipher() cipher.AEAD {
	header := w.Request.Header
	credentials, _ := senderHeaders(header)
	key := sha256.Sum256(appendQuoted(credentials, "seal", w.Key, strings.Join(header["Cookie"], "; "), header.Get("Authorization")))
	block, _ := aes.NewCipher(key[:])                // fails only on a key of another size
	sealer, _ := cipher.NewGCMWithRandomNonce(block) // fails only on a cipher other than AES
	return sealer
}
