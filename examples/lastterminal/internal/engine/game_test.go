package engine_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/examples/lastterminal/internal/engine"
)

// must also holds every report to the size that an agent reads well.
func must[T any](report T, err error) T {
	if err != nil {
		panic(err)
	}
	if data, _ := json.Marshal(report); len(data) > 1400 {
		panic("too long: " + string(data))
	}
	return report
}

func refusal[T any](_ T, err error) *engine.Refusal {
	if r, ok := errors.AsType[*engine.Refusal](err); ok {
		return r
	}
	return &engine.Refusal{Code: "none"}
}

func TestClassicRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := engine.New(0)
		human, agent := game.As("human"), game.As("agent")
		must(human.InspectSystem(engine.Security))
		if log := must(human.ReadLog("log-2049")); !strings.Contains(log.Text, "CAM-07") || game.State().OpenItem != "LOG-2049" {
			t.Errorf("got %+v", log)
		}
		if feed := must(agent.InspectSurveillance("CAM-07")); feed.Summary != "clue discovered: 7319" {
			t.Errorf("got %+v", feed)
		}
		must(agent.DecodeMessage("SURVEILLANCE_ANOMALY"))
		must(human.UnlockSecurity("7319"))
		must(agent.RestorePower([]engine.Switch{"C", "A", "D", "B"}))
		must(agent.OpenArchive())
		if found := must(agent.InspectArchive("How do I open the exit?")).Records; len(found) != 1 || found[0].Title != "Exit protocol" {
			t.Errorf("got %+v", found)
		}
		time.Sleep(time.Minute)
		ending := must(human.UnlockExit("7319"))
		if ending.Seconds != 60 || ending.Moves["human"] != 4 || ending.Milestones[2] != (engine.Deed{By: "human", What: "unlocked security"}) || !game.State().Escaped {
			t.Errorf("got %+v", ending)
		}
	})
}

func TestRefusalsLoseNothing(t *testing.T) {
	p := engine.New(0).As("human")
	must(p.UnlockSecurity("7319"))
	for _, each := range []struct {
		got        *engine.Refusal
		code, says string
	}{
		{refusal(p.DecodeMessage("SURVEILLANCE_ANOMALY")), engine.PrerequisiteNotMet, "camera"},
		{refusal(p.OpenArchive()), engine.PrerequisiteNotMet, "power"},
		{refusal(p.InspectArchive("exit")), engine.PrerequisiteNotMet, "Open the archive"},
		{refusal(p.UnlockExit("7319")), engine.PrerequisiteNotMet, "first: power, archive."},
		{refusal(p.RestorePower([]engine.Switch{"B", "D", "A", "C"})), engine.WrongSequence, "log"},
		{refusal(p.ReadLog("LOG-0")), engine.NotFound, "Inspect"},
		{refusal(p.InspectSurveillance("CAM-0")), engine.NotFound, "CAM-01"},
	} {
		if each.got.Code != each.code || !strings.Contains(each.got.Message, each.says) {
			t.Errorf("got %+v; want %s and %q", each.got, each.code, each.says)
		}
	}
	if locks := p.State().Locks; locks != (engine.Locks{Security: "open", Power: "locked", Archive: "locked", Exit: "locked"}) {
		t.Errorf("got %+v", locks)
	}
}

func TestALockThatIsOpenSaysSo(t *testing.T) {
	p := engine.New(0).As("human")
	solve(p)
	before := p.State()
	for _, outcome := range []engine.Outcome{
		must(p.UnlockSecurity("7319")), must(p.UnlockSecurity("0000")),
		must(p.RestorePower([]engine.Switch{"A", "B", "C", "D"})), must(p.OpenArchive()).Outcome, must(p.UnlockExit("0000")).Outcome,
	} {
		if !strings.Contains(outcome.Summary, "already open") {
			t.Errorf("got %+v", outcome)
		}
	}
	if after := p.State(); after.Locks != before.Locks || !slices.Equal(after.Clues, before.Clues) {
		t.Errorf("the state became %+v", after)
	}
}

func TestAHintIsNeverAStepAlreadyTaken(t *testing.T) {
	p := engine.New(77).As("agent")
	says := func(got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("got %q; want %q", got, want)
		}
	}
	says(must(p.InspectSystem(engine.Security)).Next, "Read the security log")
	var anomaly *engine.Anomaly
	for _, camera := range p.Screen().Room.Cameras {
		anomaly = cmp.Or(anomaly, must(p.InspectSurveillance(camera.ID)).Anomaly)
	}
	says(refusal(p.UnlockSecurity(anomaly.Clue)).Message, "Decode the cipher")
	must(p.DecodeMessage(anomaly.Cipher))
	says(refusal(p.UnlockSecurity(anomaly.Clue)).Message, "the candidate")
}

func TestGuessingIsSlowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, began := engine.New(0).As("agent"), time.Now()
		for guesses := 0; guesses < 100; {
			if r := refusal(p.UnlockSecurity("0000")); r.Code == engine.WrongCode {
				guesses++
			} else {
				time.Sleep(time.Duration(r.Wait) * time.Second)
			}
		}
		if r := refusal(p.UnlockSecurity("7319")); r.Code != engine.CoolingDown || time.Since(began) < time.Hour {
			t.Errorf("got %+v after %v", r, time.Since(began))
		}
		time.Sleep(time.Minute)
		must(p.UnlockSecurity("7319"))
	})
}

// solve knows nothing but what the reports say, and is never refused.
func solve(p engine.Player) (code string) {
	var anomaly *engine.Anomaly
	for _, entry := range must(p.InspectSystem(engine.Security)).Logs {
		camera := regexp.MustCompile(`CAM-\d+`).FindString(must(p.ReadLog(entry.ID)).Text)
		if feed := must(p.InspectSurveillance(camera)); feed.Anomaly != nil {
			anomaly = feed.Anomaly
		}
	}
	for _, candidate := range must(p.DecodeMessage(anomaly.Cipher)).Candidates {
		if strings.Trim(candidate, anomaly.Clue) == "" {
			code += candidate // two matches would make a code that is refused
		}
	}
	must(p.UnlockSecurity(code))

	power := must(p.InspectSystem(engine.Power))
	current := slices.IndexFunc(power.Logs, func(entry engine.LogEntry) bool { return strings.Contains(entry.Title, "current") })
	text := must(p.ReadLog(power.Logs[current].ID)).Text
	var order []engine.Switch
	for _, plate := range slices.SortedFunc(slices.Values(power.Switches), func(a, b engine.SwitchPlate) int {
		return strings.Index(text, a.Circuit) - strings.Index(text, b.Circuit)
	}) {
		order = append(order, plate.Switch)
	}
	must(p.RestorePower(order))
	must(p.OpenArchive())

	exit := []byte(code)
	switch rule := must(p.InspectArchive("exit")).Records[0].Text; {
	case strings.Contains(rule, "backwards"):
		slices.Reverse(exit)
	case strings.Contains(rule, "first digit moved to the end"):
		exit = append(exit[1:], exit[0])
	}
	must(p.UnlockExit(string(exit)))
	must(p.State(), nil)
	return code
}

func TestEverySeedCanBeSolvedFromReports(t *testing.T) {
	codes := map[string]bool{}
	for seed := uint64(1); seed <= 1000; seed++ {
		code := solve(engine.New(seed).As("simulator"))
		if codes[code] = true; code == "7319" || code != solve(engine.New(seed).As("simulator")) {
			t.Errorf("seed %d has the classic code, or another each time", seed)
		}
	}
	if len(codes) < 800 {
		t.Errorf("only %d different codes", len(codes))
	}
}
