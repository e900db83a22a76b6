package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// walkthrough wins the classic room.
var walkthrough = [][2]string{
	{"get_game_state", `{}`},
	{"inspect_system", `{"system":"security"}`},
	{"read_log", `{"logId":"LOG-2049"}`},
	{"inspect_surveillance", `{"cameraId":"CAM-07"}`},
	{"decode_message", `{"message":"SURVEILLANCE_ANOMALY"}`},
	{"unlock_security", `{"code":"7319"}`},
	{"restore_power", `{"sequence":["C","A","D","B"]}`},
	{"open_archive", `{}`},
	{"inspect_archive", `{"query":"exit protocol"}`},
	{"unlock_exit", `{"code":"7319"}`},
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s\nlacks %s", text, part)
		}
	}
}

// A visitor keeps the cookie, as a browser does.
type visitor struct {
	server http.Handler
	cookie string
}

func (v *visitor) send(method, path, body string) string {
	req, reply := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	req.Header = http.Header{"Content-Type": {"application/json"}, "Cookie": {v.cookie}}
	v.server.ServeHTTP(reply, req)
	for _, cookie := range reply.Result().Cookies() {
		v.cookie = cookie.Name + "=" + cookie.Value
	}
	return reply.Body.String()
}

func (v *visitor) call(tool, input string) string { return v.send("POST", "/webmcp/call/"+tool, input) }

func TestBundleIsFresh(t *testing.T) {
	t.Parallel()
	webmcptest.CheckBundle(t, tools(), "web/webmcp")
}

func TestResultsFitTheirSchemasAndAnAgent(t *testing.T) {
	t.Parallel()
	r := tools()
	from := webmcptest.From(httptest.NewRequestWithContext(withSession(t.Context(), newSession(0)), "POST", "/", nil))
	for _, move := range walkthrough {
		for _, step := range [][2]string{move, walkthrough[0]} {
			text, _ := webmcptest.CallJSON(t, r, step[0], step[1], from).MarshalJSON()
			if contains(t, string(text), `"success":true`, `"next":"`); len(text) >= 1500 {
				t.Errorf("%s gave %d bytes", step[0], len(text))
			}
		}
	}
}

func TestNoAnswerReachesTheBrowser(t *testing.T) {
	t.Parallel()
	_ = fs.WalkDir(web, ".", func(path string, _ fs.DirEntry, _ error) error {
		data, _ := web.ReadFile(path)
		bare := strings.NewReplacer(" ", "", `"`, "", "\n", "").Replace(strings.ToLower(string(data)))
		for _, answer := range []string{"7319", "cam-07", "log-2049", "surveillance_anomaly", "c,a,d,b", "exitprotocol"} {
			if strings.Contains(bare, answer) {
				t.Errorf("%s has %s", path, answer)
			}
		}
		return nil
	})
}

func TestEachVisitorHasAGame(t *testing.T) {
	t.Parallel()
	server := newServer("")
	ada, bob := &visitor{server: server}, &visitor{server: server}
	contains(t, ada.call("unlock_security", `{"code":7319}`), `"success":true`)
	contains(t, bob.call("get_game_state", ""), `"security":"locked"`)
	contains(t, ada.call("get_game_state", ""), `"security":"open"`)

	contains(t, ada.send("GET", "/?seed=-1", ""), "whole number")
	contains(t, ada.call("get_game_state", ""), `"security":"open"`)
	ada.send("GET", "/?seed=5", "")
	contains(t, ada.call("get_game_state", ""), `"security":"open"`)
	ada.send("POST", "/api/restart?seed=5", "")
	contains(t, ada.call("unlock_security", `{"code":"7319"}`), "WRONG_CODE")
	ada.send("GET", "/?seed=5", "")
	contains(t, ada.call("get_game_state", ""), `"facility":5,"activeView":"security"`)
	bob.send("GET", "/?seed=6", "")
	contains(t, bob.call("get_game_state", ""), `"facility":6,`)
}

func TestANewFacilityRevokesTheMCPAddress(t *testing.T) {
	t.Parallel()
	v := &visitor{server: newServer("")}
	v.send("GET", "/", "")
	// The address ends with the game's key, so a visitor with the old cookie stands for whoever has it.
	holder := *v
	v.send("POST", "/api/restart", "")
	contains(t, holder.call("get_game_state", ""), `"success":true`)
	v.send("POST", "/api/restart?seed=9", "")
	contains(t, holder.call("get_game_state", ""), "GAME_EXPIRED")
	contains(t, v.send("GET", "/api/snapshot", ""), `"facility":9,`, `"mcp":"/mcp/`+strings.TrimPrefix(v.cookie, cookieName+"="))
}

func TestAGameExpiresTwoHoursAfterItsLastCall(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		v := &visitor{server: newServer("")}
		v.call("unlock_security", `{"code":"7319"}`)
		for range 3 {
			time.Sleep(2*time.Hour - time.Second)
			contains(t, v.call("get_game_state", ""), `"security":"open"`)
		}
		time.Sleep(2*time.Hour - time.Second)
		contains(t, v.send("GET", "/api/snapshot", ""), `"security":"open"`)
		time.Sleep(2 * time.Second) // an open tab's poll has not kept it alive
		contains(t, v.send("GET", "/api/snapshot", ""), "null")
		contains(t, v.call("get_game_state", ""), "GAME_EXPIRED")
		v.send("POST", "/api/restart", "")
		contains(t, v.call("get_game_state", ""), `"security":"locked"`)
	})
}

func TestParallelCallsAndTheTraceBound(t *testing.T) {
	t.Parallel()
	v := &visitor{server: newServer("")}
	v.send("GET", "/", "")
	var players sync.WaitGroup
	for range 25 {
		players.Go(func() {
			for _, move := range walkthrough {
				contains(t, v.call(move[0], move[1]), `"success":true`)
				v.send("GET", "/api/snapshot?after=1", "")
			}
		})
	}
	players.Wait()
	v.call("read_log", fmt.Sprintf(`{"logId":%q}`, strings.Repeat("x", 3000)))
	var shot snapshot
	if err := json.Unmarshal([]byte(v.send("GET", "/api/snapshot", "")), &shot); err != nil {
		t.Fatal(err)
	}
	if last := shot.Calls[len(shot.Calls)-1]; len(shot.Calls) != maxCalls || last.Number != 251 || len(last.Input) > maxInputBytes || len(shot.Screen.Ending.Milestones) != 6 {
		t.Errorf("%d calls, the last %+v, and the ending %+v", len(shot.Calls), last, shot.Screen.Ending)
	}
}

func TestGamesAreBounded(t *testing.T) {
	t.Parallel()
	server := newServer("")
	player, idler := &visitor{server: server}, &visitor{server: server}
	idler.send("GET", "/", "")
	player.call("get_game_state", "")
	player.send("GET", "/api/snapshot", "")
	for range maxGames {
		(&visitor{server: server}).send("GET", "/", "")
	}
	contains(t, idler.call("get_game_state", ""), "GAME_EXPIRED")
	contains(t, player.call("get_game_state", ""), `"success":true`)
}
