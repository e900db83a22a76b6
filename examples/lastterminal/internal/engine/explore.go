package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const exitClue = "The exit takes the security override "

func (g *Game) room(system System) *Room {
	room := &Room{System: system, Description: descriptions[system], Logs: []LogEntry{}, Cameras: []Camera{}}
	for _, log := range g.logs() {
		if log.Read = g.read[log.ID]; log.System == system {
			room.Logs = append(room.Logs, log.LogEntry)
		}
	}
	slices.SortFunc(room.Logs, func(a, b LogEntry) int { return strings.Compare(a.ID, b.ID) })
	for i := range scenes {
		if system == Surveillance || system == Security {
			room.Cameras = append(room.Cameras, g.camera(i))
		}
	}
	for _, name := range Switch("").Enum() {
		if system == Power {
			room.Switches = append(room.Switches, SwitchPlate{name, g.circuits[name]})
		}
	}
	return room
}

func (g *Game) camera(scene int) Camera {
	return Camera{g.cameraIDs[scene], scenes[scene].location, scenes[scene].name, scene == g.haunted || scene == g.decoy}
}

// InspectSystem goes to a system and describes it.
func (p Player) InspectSystem(system System) (Room, error) {
	if descriptions[system] == "" {
		return Room{}, refuse(NotFound, "There is no such system. There are %v.", system.Enum())
	}
	p.enter(system)
	room := *p.screen.Room
	room.Outcome = p.did("entered " + string(system))
	return room, nil
}

// ReadLog opens a log.
func (p Player) ReadLog(id string) (Log, error) {
	for _, log := range p.logs() {
		if strings.EqualFold(log.ID, strings.TrimSpace(id)) {
			p.read[log.ID] = true
			p.enter(log.System)
			log.Outcome = p.did(fmt.Sprintf("opened %s: %s", log.ID, log.Title))
			p.screen.Log, p.openItem = &log, log.ID
			return log, nil
		}
	}
	return Log{}, refuse(NotFound, "There is no log with that ID. Inspect a system to list its logs.")
}

// InspectSurveillance shows a camera's feed.
func (p Player) InspectSurveillance(id string) (Feed, error) {
	p.enter(Surveillance)
	scene := slices.Index(p.cameraIDs, strings.ToUpper(strings.TrimSpace(id)))
	if scene < 0 {
		return Feed{}, refuse(NotFound, "There is no camera with that ID. There are %s.", strings.Join(p.cameraIDs, ", "))
	}
	feed := Feed{Camera: p.camera(scene), View: scenes[scene].view}
	summary := "nothing of use on " + feed.ID
	switch scene {
	case p.decoy:
		feed.View += decoyView
	case p.haunted:
		feed.View += fmt.Sprintf(anomalyView, p.digits)
		feed.Anomaly, p.anomalyFound, summary = &Anomaly{p.digits, p.cipher}, true, "clue discovered: "+p.digits
		p.note(feed.ID + " shows the digits " + p.digits)
		p.note("Captured cipher: " + p.cipher)
		p.achieved("found the anomaly")
	}
	feed.Outcome = p.did(summary)
	p.screen.Feed, p.openItem = &feed, feed.ID
	return feed, nil
}

// DecodeMessage turns the captured cipher into candidates for the override.
func (p Player) DecodeMessage(message string) (Decoding, error) {
	p.enter(Decoder)
	if !p.anomalyFound {
		return Decoding{}, refuse(PrerequisiteNotMet, "No cipher has been captured. Find the anomaly on a surveillance camera first.")
	}
	if !slices.Equal(words(message), words(p.cipher)) {
		return Decoding{}, refuse(NotFound, "No cipher of that name has been captured. The bench holds %s.", p.cipher)
	}
	decoding := &Decoding{Candidates: p.candidates}
	p.screen.Decoding = decoding
	p.note("Override candidates: " + strings.Join(p.candidates, ", "))
	p.achieved("decoded the cipher")
	decoding.Outcome = p.did("override candidates: " + strings.Join(p.candidates, ", "))
	return *decoding, nil
}

// InspectArchive returns the records that share the most words with the query.
func (p Player) InspectArchive(query string) (Search, error) {
	p.enter(Archive)
	if !p.opened[Archive] {
		return Search{}, refuse(PrerequisiteNotMet, "The archive is sealed. Open the archive first; that needs power.")
	}
	search, best := Search{Records: []Record{}}, 1
	for _, record := range p.records() {
		score := 0
		for _, word := range words(query) {
			if slices.Contains(words(record.Title), word) {
				score += 10
			} else if len(word) > 3 && slices.Contains(words(record.Text), word) {
				score++
			}
		}
		if score > best {
			search.Records, best = nil, score
		}
		if score == best {
			search.Records = append(search.Records, record)
		}
	}
	if slices.Contains(search.Records, p.records()[0]) {
		p.note(exitClue + exitRules[p.exitRule].words)
	}
	if search.Outcome = p.did(fmt.Sprint("records found: ", len(search.Records))); len(search.Records) == 0 {
		search.Next = "Search for one of the topics: " + strings.Join(p.screen.Index.Topics, ", ") + "."
	}
	p.screen.Search = &search
	return search, nil
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
