package engine

import (
	"slices"
	"strings"
)

// These are the places of two logs in the story.
const (
	incidentLog     = 0
	currentPowerLog = 3
)

// next suggests a step that has not been taken yet, and gives no answer away.
func (g *Game) next() string {
	switch {
	case g.opened[Exit]:
		return "You are out. The game is won."
	case !g.opened[Security]:
		return g.nextForSecurity()
	case !g.opened[Power]:
		return g.nextForPower()
	case !g.opened[Archive]:
		return "Open the archive."
	}
	return g.nextForExit()
}

func (g *Game) nextForSecurity() string {
	switch {
	case g.screen.Decoding != nil:
		return "Unlock security with the candidate that is made of the same four digits as the camera's clue."
	case g.anomalyFound:
		return "Decode the cipher that rode under the camera's picture."
	case g.read[g.logIDs[incidentLog]]:
		return "Inspect the camera that the incident log names."
	case g.visited[Security]:
		return "Read the security log about the last shift."
	}
	return "Inspect the security system and read its logs."
}

func (g *Game) nextForPower() string {
	switch {
	case g.read[g.logIDs[currentPowerLog]]:
		return "Restore power: the current log gives the order by circuit, and the power system lists each switch's circuit."
	case g.visited[Power]:
		return "Read the current power log, and match it to the switches' circuits."
	}
	return "Inspect the power system and read its logs."
}

func (g *Game) nextForExit() string {
	if slices.ContainsFunc(g.clues, func(clue string) bool { return strings.HasPrefix(clue, exitClue) }) {
		return "Unlock the exit with the code that the archive describes."
	}
	return "Search the archive for how to open the exit."
}
