package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/gowebmcp/sdk/examples/lastterminal/internal/engine"
)

// A savedSession is what the static site keeps in the visitor's browser.
type savedSession struct {
	Run    string       `json:"run"`
	Game   *engine.Game `json:"game"`
	Calls  []call       `json:"calls"`
	Number int          `json:"number"`
}

// save returns the session as text.
func (s *session) save() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	data, _ := json.Marshal(savedSession{s.run, s.game, s.calls, s.number}) // all of it has been JSON before
	return withChecksum(string(data))
}

// restore takes up what save returned. If that is damaged, it reports false and changes nothing.
func (s *session) restore(text string) bool {
	var saved savedSession
	_, data, _ := strings.Cut(text, " ")
	if withChecksum(data) != text || json.Unmarshal([]byte(data), &saved) != nil || saved.Game == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.run, s.game, s.calls, s.number = saved.Run, saved.Game, saved.Calls, saved.Number
	return true
}

// withChecksum lets restore notice damage that leaves the text valid JSON. It does not stop a cheat.
func withChecksum(data string) string {
	return fmt.Sprintf("%08x %s", crc32.ChecksumIEEE([]byte(data)), data)
}
