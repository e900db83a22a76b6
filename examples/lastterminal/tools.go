package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gowebmcp/sdk/examples/lastterminal/internal/engine"
	"github.com/gowebmcp/sdk/webmcp"
)

//go:generate go tool webmcp-gen -func tools -out web/webmcp

// Only get_game_state is read-only: the other looks move the page and record clues.
type (
	GetGameState struct {
		webmcp.Tool `name:"get_game_state" hints:"readonly" description:"Start here. You and a person are locked in an escape room, sharing one screen. Returns the locks, the clues found, what the screen shows, recent moves by either of you, and a next step."`
	}
	InspectSystem struct {
		webmcp.Tool `name:"inspect_system" description:"Go to a system. Describes it and lists its logs, cameras and switches."`

		System engine.System `json:"system"`
	}
	ReadLog struct {
		webmcp.Tool `name:"read_log" description:"Read a log. Some lead onward and some mislead."`

		LogID string `json:"logId" description:"An ID from inspect_system." jsonschema:"maxLength=40"`
	}
	InspectSurveillance struct {
		webmcp.Tool `name:"inspect_surveillance" description:"Watch a camera's feed for an anomaly."`

		CameraID string `json:"cameraId" description:"An ID from inspect_system or from a log." jsonschema:"maxLength=40"`
	}
	DecodeMessage struct {
		webmcp.Tool `name:"decode_message" description:"Turn a cipher that was found on a camera into candidates for the security override."`

		Message string `json:"message" description:"The cipher's name." jsonschema:"maxLength=80"`
	}
	UnlockSecurity struct {
		webmcp.Tool `name:"unlock_security" description:"Enter the override on the security keypad. Repeated wrong codes make it wait."`

		Code string `json:"code" description:"Four digits." jsonschema:"pattern=^[0-9]{4}$"`
	}
	RestorePower struct {
		webmcp.Tool `name:"restore_power" description:"Throw the four power switches in order."`

		Sequence []engine.Switch `json:"sequence" description:"Each switch once, first to last." jsonschema:"minItems=4,maxItems=4"`
	}
	OpenArchive struct {
		webmcp.Tool `name:"open_archive" description:"Release the archive's seal and list its topics. Needs power."`
	}
	InspectArchive struct {
		webmcp.Tool `name:"inspect_archive" description:"Search the open archive."`

		Query string `json:"query" description:"A topic or a few words." jsonschema:"minLength=1,maxLength=200"`
	}
	UnlockExit struct {
		webmcp.Tool `name:"unlock_exit" description:"Enter the exit's code and end the game. Needs security, power and the archive open."`

		Code string `json:"code" description:"Four digits." jsonschema:"pattern=^[0-9]{4}$"`
	}
)

// tools is the only way to play: the page's buttons call these too.
func tools() *webmcp.Registry {
	r := webmcp.New(
		webmcp.WithCaller(identify),
		webmcp.WithErrorMapper(mapRefusal),
		webmcp.WithTrace(record),
		webmcp.WithRateLimit(600, time.Minute),
		webmcp.WithLimits(webmcp.Limits{MaxInputBytes: 4096, MaxFaults: 3}),
	)
	type player = engine.Player
	move(r, func(p player, _ GetGameState) (engine.State, error) { return p.State(), nil })
	move(r, func(p player, in InspectSystem) (engine.Room, error) { return p.InspectSystem(in.System) })
	move(r, func(p player, in ReadLog) (engine.Log, error) { return p.ReadLog(in.LogID) })
	move(r, func(p player, in InspectSurveillance) (engine.Feed, error) { return p.InspectSurveillance(in.CameraID) })
	move(r, func(p player, in DecodeMessage) (engine.Decoding, error) { return p.DecodeMessage(in.Message) })
	move(r, func(p player, in UnlockSecurity) (engine.Outcome, error) { return p.UnlockSecurity(in.Code) })
	move(r, func(p player, in RestorePower) (engine.Outcome, error) { return p.RestorePower(in.Sequence) })
	move(r, func(p player, _ OpenArchive) (engine.Index, error) { return p.OpenArchive() })
	move(r, func(p player, in InspectArchive) (engine.Search, error) { return p.InspectArchive(in.Query) })
	move(r, func(p player, in UnlockExit) (engine.Ending, error) { return p.UnlockExit(in.Code) })
	return r
}

// move adds a tool that plays the caller's game, one call at a time.
func move[In, Out any](r *webmcp.Registry, play func(engine.Player, In) (Out, error)) {
	webmcp.Handle(r, func(ctx context.Context, in In) (out Out, err error) {
		s := sessionFrom(ctx)
		if s == nil {
			return out, errExpired
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		return play(s.game.As(playerName(webmcp.CallFrom(ctx).Source)), in)
	})
}

// playerName counts a client that does not say who it is as an agent.
func playerName(source webmcp.Source) string { return string(cmp.Or(source, webmcp.SourceAgent)) }

func mapRefusal(err error) *webmcp.Error {
	if r, ok := errors.AsType[*engine.Refusal](err); ok {
		return &webmcp.Error{Code: webmcp.Code(r.Code), Message: r.Message, RetryAfterSeconds: r.Wait}
	}
	return nil
}
