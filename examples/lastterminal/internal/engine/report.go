package engine

// An Outcome is the part that every move's report has.
type Outcome struct {
	Summary string `json:"summary"`
	Next    string `json:"next"`
}

// State is the whole game at a glance.
type State struct {
	Outcome
	Facility   uint64   `json:"facility" description:"The seed; 0 is the classic room."`
	ActiveView string   `json:"activeView" description:"What the page shows: intro, or a system."`
	OpenItem   string   `json:"openItem,omitempty" description:"The log or camera that was just opened."`
	Locks      Locks    `json:"locks"`
	Escaped    bool     `json:"escaped"`
	Clues      []string `json:"clues"`
	Systems    []System `json:"systems" description:"What can be inspected."`
	Recent     []Deed   `json:"recentMoves" description:"The latest moves by any player, oldest first."`
}

// A Lock is locked or open.
type Lock string

// The states of a lock.
const (
	Locked Lock = "locked"
	Open   Lock = "open"
)

// Enum lists the states of a lock.
func (Lock) Enum() []Lock { return []Lock{Locked, Open} }

// Locks are the four things to open.
type Locks struct {
	Security Lock `json:"security"`
	Power    Lock `json:"power"`
	Archive  Lock `json:"archive"`
	Exit     Lock `json:"exit"`
}

// A Deed is something that happened, and who did it.
type Deed struct {
	By   string `json:"by"`
	What string `json:"what"`
}

// A Room describes a system.
type Room struct {
	Outcome
	System      System        `json:"system"`
	Description string        `json:"description"`
	Logs        []LogEntry    `json:"logs"`
	Cameras     []Camera      `json:"cameras"`
	Switches    []SwitchPlate `json:"switches,omitempty"`
}

// A LogEntry names a log.
type LogEntry struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Read  bool   `json:"read,omitempty"`
}

// A Log is a log's text.
type Log struct {
	Outcome
	LogEntry
	System System `json:"system"`
	Text   string `json:"text"`
}

// A Camera names a camera.
type Camera struct {
	ID       string `json:"id"`
	Location string `json:"location"`
	Scene    string `json:"scene"`
	Unstable bool   `json:"unstable,omitempty"`
}

// A Feed is what a camera shows.
type Feed struct {
	Outcome
	Camera
	View    string   `json:"view"`
	Anomaly *Anomaly `json:"anomaly,omitempty"`
}

// An Anomaly is what one camera has to give.
type Anomaly struct {
	Clue   string `json:"clue"`
	Cipher string `json:"cipher"`
}

// A SwitchPlate says what a switch feeds.
type SwitchPlate struct {
	Switch  Switch `json:"switch"`
	Circuit string `json:"circuit"`
}

// A Decoding is what a cipher hides.
type Decoding struct {
	Outcome
	Candidates []string `json:"candidates"`
}

// An Index lists the archive's topics.
type Index struct {
	Outcome
	Topics []string `json:"topics"`
}

// A Search is what the archive found.
type Search struct {
	Outcome
	Records []Record `json:"records"`
}

// A Record is one of the archive's.
type Record struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// An Ending is how a game was won.
type Ending struct {
	Outcome
	Epilogue   string         `json:"epilogue"`
	Seconds    int            `json:"seconds" description:"From the first move to the last."`
	Milestones []Deed         `json:"milestones"`
	Moves      map[string]int `json:"moves" description:"How many each player made."`
}

// A Screen holds the reports that are on display. They are never changed once made.
type Screen struct {
	Room     *Room     `json:"room"`
	Log      *Log      `json:"log"`
	Feed     *Feed     `json:"feed"`
	Decoding *Decoding `json:"decoding"`
	Index    *Index    `json:"index"`
	Search   *Search   `json:"search"`
	Ending   *Ending   `json:"ending"`
}
