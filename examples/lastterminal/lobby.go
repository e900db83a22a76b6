//go:build !js

package main

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	maxGames = 500
	maxIdle  = 2 * time.Hour
)

// A lobby holds a bounded number of sessions. Those with no call yet are kept apart,
// so that crawlers and health checks cannot push out a game that is being played.
type lobby struct {
	waiting, playing *lru.Cache[string, *session]
}

func newLobby() *lobby {
	waiting, _ := lru.New[string, *session](maxGames) // fails only on a size below 1
	playing, _ := lru.New[string, *session](maxGames)
	return &lobby{waiting, playing}
}

func (l *lobby) start(seed uint64) *session {
	s := newSession(seed)
	l.waiting.Add(s.id, s)
	return s
}

// end forgets a game, so that its cookie and its MCP address no longer work.
func (l *lobby) end(s *session) {
	l.waiting.Remove(s.id)
	l.playing.Remove(s.id)
}

// find returns nil for a game that has expired.
func (l *lobby) find(id string) *session {
	s, found := l.playing.Get(id)
	if !found {
		s, found = l.waiting.Get(id)
	}
	if !found {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.active) > maxIdle {
		return nil
	}
	if s.number > 0 {
		l.playing.Add(id, s)
	}
	return s
}
