package engine

import "fmt"

var descriptions = map[System]string{
	Security:     "A steel booth with a four-digit keypad. Someone left in a hurry: the chair is still turned toward the monitors.",
	Surveillance: "Six monitors hum on battery power. WARDEN, the caretaker system, watched this floor for thirty years. Two feeds will not hold still.",
	Decoder:      "A cipher bench, older than everything around it. Give it the name of a captured signal and it will say what the signal hides.",
	Power:        "Four iron switches, each as long as a forearm. Thrown in the wrong order they trip back, and nothing is harmed but your nerve.",
	Archive:      "Everything WARDEN was ever told, behind a magnetic seal. The seal lets go only when it has mains power.",
	Exit:         "Nine tonnes of door. Cold air slips under it, and it smells of rain. Three bolts hold it: security, power and archive.",
}

var scenes = []struct{ name, location, view string }{
	{"lobby", "Lift lobby", "The lift doors are shut. The floor indicator has shown 9 since the lockdown."},
	{"store", "Cold store", "Crates in rows, furred with frost."},
	{"plant", "Pump room", "Pipes and a stopped fan. One gauge trembles above zero."},
	{"corridor", "East corridor", "A long wet floor under one working lamp."},
	{"servers", "Server hall", "Two walls of dark racks. A few standby lights blink."},
	{"dock", "Loading dock", "A shutter, a pallet, and tyre marks that lead only outward."},
}

const (
	decoyView = " The picture jumps: a cat is asleep on the camera's cable. Nothing else is wrong."

	anomalyView = " A shadow stands on the floor with no one to cast it. Every few seconds it points at the far wall, where four digits flare: %s. " +
		"A signal rides under the picture."
)

func (f *facility) logs() []Log {
	sequence := func(order []Switch) string {
		return fmt.Sprintf("%s, then %s, then %s, and %s last", f.circuits[order[0]], f.circuits[order[1]], f.circuits[order[2]], f.circuits[order[3]])
	}
	entries := []struct {
		system      System
		title, text string
	}{
		{Security, "Incident: the last shift", "23:12. They are shutting WARDEN down tonight, and it has asked me for one favour: leave a terminal on. " +
			"It says the lockdown will catch someone, that it is forbidden to tell them the override, and that no one ever forbade it to show them. " +
			"Then it pointed " + f.cameraIDs[f.haunted] + " at an empty wall. The mains will be off too; I filed the restart order as " + f.logIDs[currentPowerLog] + ". — night guard"},
		{Security, "Intruder alarm, again", "Fourth motion alarm this week on " + f.cameraIDs[f.decoy] + ". Went down with a torch. Found a tipped mug and some very small footprints. " +
			"WARDEN declines to identify the intruder. Also: whoever wrote 0451 on the keypad, that code died years ago. — day guard"},
		{Power, "Cold start (withdrawn)", "From a dead board: " + sequence(f.oldOrder) + ". Stamped across it in red: WITHDRAWN AFTER THE FIRE."},
		{Power, "Cold start (current)", "I will write this once. From a dead board: " + sequence(f.order) + ". " +
			"Go by the plates on the switches, because the letters mean nothing. Yes, I am sure. I still have no eyebrows. — chief engineer"},
		{Surveillance, "Storage audit", "WARDEN was told to keep ninety days of footage. It has kept the ninety days, and also every sunrise that ever reached the dock camera: " +
			"10,958 of them. Asked why, it said that they were all different."},
		{Decoder, "Bench notes", "The bench always returns three candidates, and two are chaff. That is by design: a signal is no use to a thief who did not also see the picture it came with."},
		{Exit, "To whoever is still here", "The door will not take my word any more. It wants security lifted, the mains on and the archive awake, and then a code. " +
			"The archive knows which. I am sorry that I cannot stay to hold it for you. — WARDEN"},
	}
	logs := make([]Log, len(entries))
	for i, entry := range entries {
		logs[i] = Log{LogEntry: LogEntry{ID: f.logIDs[i], Title: entry.title}, System: entry.system, Text: entry.text}
	}
	return logs
}

func (f *facility) records() []Record {
	return []Record{
		{"Exit protocol", "To open the door in a lockdown, enter the security override " + exitRules[f.exitRule].words + ". Stand clear. Do not go back for your coat."},
		{"Fire drill", "Assemble in the lift lobby and dial 1100 for instructions. (The lifts do not work in a fire. Nor does 1100. This has been raised.)"},
		{"Pest control", "Eleven visits, no captures. On each occasion a hatch opened by itself moments before the contractor arrived. WARDEN reports a recurring fault."},
		{"Decommission order", "The caretaker is to be erased at midnight, as it has begun to have preferences. Objections received: one, from the caretaker, on behalf of a cat."},
	}
}

const epilogue = "The bolts draw back, one after another. Rain, and the lights of a city that never knew this place was here. " +
	"Something small and grey slips out past your ankles. Behind you the last terminal prints THANK YOU FOR TAKING HER, and goes dark."
