package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Game is one attempt to escape. It is not safe for concurrent use.
type Game struct {
	facility
	seed uint64

	opened       map[System]bool
	guards       map[System]*guard
	visited      map[System]bool
	read         map[string]bool
	anomalyFound bool
	clues        []string

	screen   Screen
	openItem string

	began      time.Time
	moves      map[string]int
	recent     []Deed
	milestones []Deed
}

// New starts a game in the facility that seed decides; 0 is the classic room.
func New(seed uint64) *Game {
	g := &Game{
		facility: classic(), seed: seed, opened: map[System]bool{}, visited: map[System]bool{}, read: map[string]bool{}, moves: map[string]int{},
		guards: map[System]*guard{Security: {}, Power: {}, Exit: {}},
	}
	if seed != 0 {
		g.facility = generate(seed)
	}
	return g
}

// A Player makes moves in a game under a name.
type Player struct {
	*Game
	name string
}

// As returns the named player.
func (g *Game) As(name string) Player { return Player{g, name} }

// Screen returns what is on display.
func (g *Game) Screen() Screen { return g.screen }

// Begun reports whether anyone has made a move.
func (g *Game) Begun() bool { return !g.began.IsZero() }

// State sums the game up, and changes nothing.
func (g *Game) State() State {
	lock := func(system System) Lock { return map[bool]Lock{false: Locked, true: Open}[g.opened[system]] }
	state := State{
		Outcome:  Outcome{"still locked: " + strings.Join(g.locked(Security, Power, Archive, Exit), ", "), g.next()},
		Facility: g.seed, ActiveView: "intro", OpenItem: g.openItem, Escaped: g.opened[Exit],
		Locks: Locks{lock(Security), lock(Power), lock(Archive), lock(Exit)},
		Clues: append([]string{}, g.clues...), Systems: System("").Enum(), Recent: append([]Deed{}, g.recent...),
	}
	if g.screen.Room != nil {
		state.ActiveView = string(g.screen.Room.System)
	}
	if state.Escaped {
		state.Summary = "escaped"
	}
	return state
}

func (g *Game) locked(systems ...System) []string {
	var names []string
	for _, system := range systems {
		if !g.opened[system] {
			names = append(names, string(system))
		}
	}
	return names
}

// enter begins a move, whether or not it will succeed, by showing its system.
func (p Player) enter(system System) {
	p.began = cmp.Or(p.began, time.Now())
	p.moves[p.name]++
	p.visited[system] = true
	p.screen.Room, p.screen.Log, p.openItem = p.room(system), nil, ""
}

// did ends a move.
func (p Player) did(summary string) Outcome {
	p.recent = append(p.recent[max(len(p.recent)-3, 0):], Deed{p.name, summary})
	return Outcome{summary, p.next()}
}

func (p Player) note(clue string) {
	if !slices.Contains(p.clues, clue) {
		p.clues = append(p.clues, clue)
	}
}

func (p Player) achieved(what string) {
	if !slices.ContainsFunc(p.milestones, func(deed Deed) bool { return deed.What == what }) {
		p.milestones = append(p.milestones, Deed{p.name, what})
	}
}
