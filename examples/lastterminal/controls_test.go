package main

import (
	"testing"

	"github.com/gowebmcp/sdk/examples/internal/audit"
)

func TestTheControlsShowTheGameAsItIs(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	page.Resize(320, 640)

	page.Call("decode_message", `{"message":"hello"}`)
	page.Call("inspect_surveillance", `{"cameraId":"CAM-07"}`)
	contains(t, page.Eval(`cipher.value`), "SURVEILLANCE_ANOMALY")

	page.Call("inspect_system", `{"system":"security"}`)
	page.Type("#security-code", "731\r")
	shows(page, "The code has four digits")
	audit.View(t, page, "game-narrow-short-code")
	page.Call("unlock_security", `{"code":"7319"}`)
	const keypad = `[document.getElementById("security-code").value, document.getElementById("security-keypad").dataset.open]`
	page.Call("unlock_security", `{"code":"1111"}`)
	contains(t, page.Eval(keypad), `["7319","true"]`)
	page.Click(`#security-keypad .keys :nth-child(10)`) // Clear
	page.Click(`#security-keypad [value="1"]`)
	contains(t, page.Eval(keypad), `["1","false"]`)

	page.Call("inspect_system", `{"system":"power"}`)
	contains(t, page.Eval(`[new Set([...switches.children].map((s) => s.offsetTop)).size, [...switches.children].some((s) => s.scrollWidth > s.clientWidth)]`), "[1,false]")
	audit.View(t, page, "game-narrow-switches")
}

func TestTheEndingAndWhatFollows(t *testing.T) {
	t.Parallel()
	page, _ := open(t)
	page.Eval(`{ const json = Response.prototype.json; // The game was begun yesterday.
		Response.prototype.json = async function () { const body = await json.call(this); if (body?.screen?.ending) body.screen.ending.seconds = 93610; return body; }; 0 }`)
	for _, move := range walkthrough[5:] {
		page.Call(move[0], move[1])
	}
	shows(page, "Escaped in 26 h 0 min")

	page.Click("#inspector-open")
	page.Click("#tool-get_game_state summary")
	page.Click("#tool-get_game_state button")
	const answer = `document.querySelector("#tool-get_game_state [role=status]").textContent`
	page.Wait(answer + `.includes("escaped")`)
	page.Eval(`inspector.close()`)

	page.Type("#another", "\r")
	shows(page, "Take the terminal")
	contains(t, page.Eval(`[document.activeElement.id, `+answer+`]`), `["begin",""]`)
}
