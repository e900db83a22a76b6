package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gowebmcp/sdk/examples/lastterminal/internal/engine"
	"github.com/gowebmcp/sdk/webmcp"
)

const (
	maxCalls      = 200 // kept in a game's trace
	maxInputBytes = 300 // of each, in the trace
)

var errExpired = &webmcp.Error{
	Code: "GAME_EXPIRED", Status: http.StatusGone,
	Message: "This game has expired. Ask the person to start a new one on the page.",
}

// A session is one visitor's game and the trace of its calls.
type session struct {
	id string

	mu     sync.Mutex
	run    string // changes at each restart
	game   *engine.Game
	calls  []call
	number int // of the last call
	active time.Time
}

type call struct {
	Number int             `json:"number"`
	Time   time.Time       `json:"time"`
	Tool   string          `json:"tool"`
	Source string          `json:"source"`
	Input  json.RawMessage `json:"input"`
	Result webmcp.Result   `json:"result"`
	Millis float64         `json:"milliseconds"`
}

// A snapshot is all that the page draws.
type snapshot struct {
	Run    string        `json:"run"`
	State  engine.State  `json:"state"`
	Screen engine.Screen `json:"screen"`
	Calls  []call        `json:"calls"`
	MCP    string        `json:"mcp"`
}

func newSession(seed uint64) *session {
	s := &session{id: rand.Text()}
	s.restart(seed)
	return s
}

func (s *session) restart(seed uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.run, s.game, s.calls, s.number, s.active = rand.Text(), engine.New(seed), nil, 0, time.Now()
}

// snapshot leaves out the calls that a page which has seen this run up to number has already.
func (s *session) snapshot(run string, number int) snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	shot := snapshot{Run: s.run, State: s.game.State(), Screen: s.game.Screen(), Calls: []call{}, MCP: "/mcp/" + s.id}
	for _, c := range s.calls {
		if run != s.run || c.Number > number {
			shot.Calls = append(shot.Calls, c)
		}
	}
	return shot
}

func (s *session) facility() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.game.State().Facility
}

// meetsLink reports whether the game, which may be nil, has begun, and whether a link to a facility
// would erase it. A link to the facility that is being played resumes it.
func (s *session) meetsLink(seed uint64) (begun, erases bool) {
	if s == nil {
		return false, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	state := s.game.State()
	return s.game.Begun(), s.game.Begun() && (state.Escaped || state.Facility != seed)
}

// record is the registry's trace hook, so the feed has every call, even a refused one.
func record(ctx context.Context, t webmcp.Trace) {
	s := sessionFrom(ctx)
	if s == nil || t.Result.Replayed {
		return
	}
	if len(t.Input) > maxInputBytes {
		t.Input, _ = json.Marshal(fmt.Sprintf("%.100s…", t.Input))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.number, s.active = s.number+1, time.Now()
	s.calls = append(s.calls[max(len(s.calls)-maxCalls+1, 0):],
		call{s.number, t.Time, t.Tool, playerName(t.Source), t.Input, t.Result, t.Duration.Seconds() * 1000})
}

type sessionKey struct{}

func withSession(ctx context.Context, s *session) context.Context {
	return context.WithValue(ctx, sessionKey{}, s)
}

// sessionFrom returns nil if the game has expired.
func sessionFrom(ctx context.Context) *session {
	s, _ := ctx.Value(sessionKey{}).(*session)
	return s
}

func identify(req *http.Request) webmcp.Caller {
	if s := sessionFrom(req.Context()); s != nil {
		return webmcp.Caller{User: s.id}
	}
	return webmcp.Caller{}
}
