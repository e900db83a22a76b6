package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A System is a room of the facility.
type System string

// The systems.
const (
	Security     System = "security"
	Surveillance System = "surveillance"
	Decoder      System = "decoder"
	Power        System = "power"
	Archive      System = "archive"
	Exit         System = "exit"
)

// Enum lists the systems.
func (System) Enum() []System { return []System{Security, Surveillance, Decoder, Power, Archive, Exit} }

// A Switch is one of the four on the power panel.
type Switch string

// Enum lists the switches.
func (Switch) Enum() []Switch { return []Switch{"A", "B", "C", "D"} }

// A facility is everything that a seed decides.
type facility struct {
	logIDs    []string // in the order of the story's logs
	cameraIDs []string // in the order of the story's scenes
	haunted   int      // the scene with the anomaly
	decoy     int      // the scene with a harmless fault
	cipher    string

	digits     string // on the feed
	override   string // the same digits, maybe in another order
	candidates []string
	exitRule   int

	circuits map[Switch]string
	order    []Switch
	oldOrder []Switch
}

var circuits = []string{"air handlers", "blast doors", "coolant pumps", "data core"}

func classic() facility {
	return facility{
		logIDs:    []string{"LOG-2049", "LOG-2031", "LOG-1987", "LOG-2044", "LOG-2012", "LOG-2038", "LOG-2050"},
		cameraIDs: []string{"CAM-01", "CAM-03", "CAM-04", "CAM-07", "CAM-09", "CAM-12"},
		haunted:   3, decoy: 1, cipher: "SURVEILLANCE_ANOMALY",
		digits: "7319", override: "7319", candidates: []string{"4482", "7319", "7906"},
		circuits: map[Switch]string{"A": circuits[0], "B": circuits[1], "C": circuits[2], "D": circuits[3]},
		order:    []Switch{"C", "A", "D", "B"}, oldOrder: []Switch{"B", "D", "A", "C"},
	}
}

func generate(seed uint64) facility {
	random := rand.New(rand.NewPCG(seed, 2049))
	f := facility{circuits: map[Switch]string{}, exitRule: random.IntN(len(exitRules))}
	for _, n := range random.Perm(8000)[:len(classic().logIDs)] {
		f.logIDs = append(f.logIDs, fmt.Sprint("LOG-", 1000+n))
	}
	for _, n := range random.Perm(98)[:len(scenes)] {
		f.cameraIDs = append(f.cameraIDs, fmt.Sprintf("CAM-%02d", n+1))
	}
	faulty := random.Perm(len(scenes))
	f.haunted, f.decoy = faulty[0], faulty[1]
	f.cipher = []string{"GHOST", "ECHO", "STATIC", "MIRROR"}[random.IntN(4)] + "_" + []string{"CARRIER", "FRAME", "PULSE", "RELAY"}[random.IntN(4)]

	// Each candidate has a digit of its own, so only one is made of the feed's.
	digits := shuffled(random, []byte("0123456789"))
	for {
		f.digits, f.override = string(digits[:4]), string(shuffled(random, digits[:4]))
		if f.override != classic().override && f.exitCode() != classic().override {
			break
		}
		digits = shuffled(random, digits)
	}
	f.candidates = shuffled(random, []string{f.override, string(shuffled(random, digits[2:6])), string(shuffled(random, digits[6:]))})

	switches := Switch("").Enum()
	for i, circuit := range shuffled(random, circuits) {
		f.circuits[switches[i]] = circuit
	}
	for f.order == nil || slices.IsSorted(f.order) || slices.Equal(f.order, classic().order) {
		f.order = shuffled(random, switches)
	}
	f.oldOrder = slices.Concat(f.order[2:], f.order[:2])
	return f
}

func shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// exitRules make the exit's code from the override, by position.
var exitRules = []struct {
	words string
	from  [4]int
}{
	{"unchanged", [4]int{0, 1, 2, 3}},
	{"backwards", [4]int{3, 2, 1, 0}},
	{"with its first digit moved to the end", [4]int{1, 2, 3, 0}},
}

func (f *facility) exitCode() string {
	var code []byte
	for _, i := range exitRules[f.exitRule].from {
		code = append(code, f.override[i])
	}
	return string(code)
}
