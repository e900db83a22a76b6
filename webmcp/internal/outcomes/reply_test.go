package outcomes

import (
	"flag"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

// told is how an agent would understand a result.
type told string

const (
	toldDone    told = "done"
	toldRefused told = "refused"
	toldUnknown told = "unknown"
)

func understand(result webmcp.Result) told {
	switch {
	case result.Error == nil:
		return toldDone
	case result.Error.Code == webmcp.CodeOutcomeUnknown || strings.Contains(result.Error.Message, "taken effect"):
		return toldUnknown
	}
	return toldRefused
}

func TestCallersAreToldWhatTheStoreShows(t *testing.T) {
	counts := map[told]int{}
	for seed := range 4000 {
		g := newGenerator(seed)
		a := pick(g, styles...)(g)
		// The store has two items after a whole order, and one after a part.
		items, answer := 2, a.success
		switch {
		case g.oneIn(3):
			items, answer = 0, a.refusal
		case a.partly.status != 0 && g.oneIn(4):
			items, answer = 1, a.partly
		}
		hasFault := g.oneIn(3)
		if hasFault {
			answer = pick(g, a.faults(g)...)
		}
		stored := 0
		result := a.call(func(w http.ResponseWriter, req *http.Request) {
			if req.Method == http.MethodGet {
				page(http.StatusOK, "Your orders.").ServeHTTP(w, req)
				return
			}
			stored += items
			answer.ServeHTTP(w, req)
		})

		got := understand(result)
		counts[got]++
		switch {
		case stored != items:
			t.Errorf("seed %d: the route ran twice: %s", seed, describe(a, answer, result))
		case got == toldDone && stored < 2:
			t.Errorf("seed %d: told done, and was not: %s", seed, describe(a, answer, result))
		case got == toldRefused && stored > 0:
			t.Errorf("seed %d: told refused, and ran: %s", seed, describe(a, answer, result))
		case got == toldUnknown && a.isPlain && !hasFault:
			t.Errorf("seed %d: told unknown for no reason: %s", seed, describe(a, answer, result))
		}
	}
	if t.Log(counts); min(counts[toldDone], counts[toldRefused], counts[toldUnknown]) < 500 {
		t.Errorf("the outcomes were %v; want many of each", counts)
	}
}

var recordSuccesses = flag.Bool("record", false, "rewrite testdata/successes.txt; run this package in a copy of the release to do that")

// anyReply puts together members, statuses and bodies with no regard to what an API would mean by them.
func anyReply(g generator) reply {
	status := pick(g, 200, 200, 200, 200, 200, 202, 201, 204, 206, 207, 302, 304, 400, 409, 500, 503)
	if g.oneIn(6) {
		return pick(g, page(status, pick(g, "Hello.", `<input type=password>`)), jsonReply(status, pick[any](g, false, true, nil, 0, "failed", []int{})),
			reply{status: status, body: pick(g, "", "OK", "No.", `{"id":9,"err`, "<?xml?>")})
	}
	body := object{}
	for range 1 + g.IntN(3) {
		name := pick(g, "id", "id", "item", "data", "success", "ok", "isSuccess", "error", "errors", "err", "errorMessage", "status", "result", "code", "message")
		body[name] = pick[any](g, nil, false, true, 0, 9, 200, 500, "", "failed", "text", []string{"text"}, object{"code": 0}, object{"id": 9})
	}
	return jsonReply(status, body)
}

// The file has a 1 for each seed whose reply the release fa3f77c took for a success.
func TestNoReplyHasBecomeASuccess(t *testing.T) {
	const path = "testdata/successes.txt"
	recorded, _ := os.ReadFile(path)
	before := strings.ReplaceAll(string(recorded), "\n", "")
	var now strings.Builder
	for seed := range 6000 {
		g := newGenerator(seed)
		a, answer := api{style: "any", pattern: pick(g, "POST /orders", "POST /orders", "GET /orders"), result: pick(g, resultTypes...)}, anyReply(g)
		result := a.call(answer.ServeHTTP)
		now.WriteString(map[bool]string{false: "0", true: "1"}[result.Error == nil])
		if seed%100 == 99 {
			now.WriteByte('\n')
		}
		// A write's 201 is evidence enough, whatever the body says, and struct{} fits JSON that is no object.
		isMeant := answer.status == http.StatusCreated && a.pattern == "POST /orders" ||
			a.result.name == noResult.name && slices.Contains([]string{"true", "0", "[]", `"failed"`}, answer.body)
		if !*recordSuccesses && result.Error == nil && before[seed] == '0' && !isMeant {
			t.Errorf("seed %d: %s", seed, describe(a, answer, result))
		}
	}
	if *recordSuccesses {
		if err := os.WriteFile(path, []byte(now.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
