package engine

import "encoding/json"

// progress points to everything that moves change, by its name in a saved game. The seed decides the rest.
func (g *Game) progress() map[string]any {
	return map[string]any{
		"seed": &g.seed, "opened": &g.opened, "guards": &g.guards, "visited": &g.visited, "read": &g.read,
		"anomalyFound": &g.anomalyFound, "clues": &g.clues, "screen": &g.screen, "openItem": &g.openItem,
		"began": &g.began, "moves": &g.moves, "recent": &g.recent, "milestones": &g.milestones,
	}
}

// MarshalJSON saves the game.
func (g *Game) MarshalJSON() ([]byte, error) { return json.Marshal(g.progress()) }

// UnmarshalJSON restores a saved game.
func (g *Game) UnmarshalJSON(data []byte) error {
	var saved map[string]json.RawMessage
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	var seed uint64
	if err := json.Unmarshal(saved["seed"], &seed); err != nil {
		return err
	}
	*g = *New(seed)
	for name, field := range g.progress() {
		if err := json.Unmarshal(saved[name], field); err != nil {
			return err
		}
	}
	return nil
}
