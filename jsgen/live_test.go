package jsgen_test

import (
	"context"
	"testing"
)

const listed = `document.modelContext.getTools().then((tools) => tools.map((tool) => tool.name).sort().join())`

// callThenList calls a tool as an agent inside the page does, and lists the tools the moment it has the result.
func callThenList(name, input string) string {
	// Chromium 150 takes the input as JSON text.
	input = `navigator.userAgent.includes("Chrome/150") ? JSON.stringify(` + input + `) : ` + input
	return `document.modelContext.getTools().then((tools) => document.modelContext.executeTool(tools.find((tool) => tool.name === "` + name + `"), ` + input + `)).then(() => ` + listed + `)`
}

func TestEveryCallIsObserved(t *testing.T) {
	t.Parallel()
	p := newSite(t).open("")
	p.Eval(`window.seen = []; window.dom = []; window.end = m.subscribe((event) => { seen.push(event); });
		for (const type of ["call", "result", "write"]) document.addEventListener("webmcp:" + type, (event) => dom.push(type + " " + event.detail.tool)); 0`)
	p.Call("add", `{"n":2}`)
	p.Eval(`m.tools.echo({text: "x"}).then(end).then(() => m.tools.add({}))`)
	equal(t, p.Eval(`seen.map(({phase, id, tool, source, input, result}) => [phase, id, tool, source, input, result?.data ?? null])`),
		`[["call",1,"add","agent",{"n":2},null],["result",1,"add","agent",{"n":2},2],["call",2,"echo","human",{"text":"[secret]"},null],["result",2,"echo","human",{"text":"x"},{"text":"x"}]]`)
	equal(t, p.Eval(`seen[1].duration > 0 && seen[1].start > 1e12`), "true")
	equal(t, p.Eval(`dom.join()`), `"call add,result add,write add,call echo,result echo,call add,result add"`)
}

func TestListenersHoldButCannotLoseTheResult(t *testing.T) {
	t.Parallel()
	p := newSite(t).open("")
	p.Eval(`window.end = m.subscribe(async ({phase}) => {
		if (phase !== "result") return;
		await new Promise((resume) => setTimeout(resume, 100));
		document.body.dataset.webmcpScope = "b";
	}); 0`)
	equal(t, p.Eval(callThenList("add", "{n: 1}")), `"ab,add,b,echo"`)

	p.Eval(`end(); m.subscribe(({result}) => { if (result) { result.data = "spoilt"; throw Error("thrown"); } });
		m.subscribe(() => new Promise(() => {}));
		document.addEventListener("webmcp:result", (event) => event.detail.waitUntil(Promise.reject(Error("rejected"))))`)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":2}`)
	console(t, p, "thrown", "rejected")
}

func TestCallEndsItsOwnScope(t *testing.T) {
	t.Parallel()
	p := newSite(t).open(`<p id="one" data-webmcp-scope="a"></p>`)
	p.Eval(`document.addEventListener("webmcp:write", () => one.remove())`)
	equal(t, text(p.Call("a", "")), `{"success":true,"data":{}}`)
	waitTools(p)
	console(t, p)
}

func TestCallThatNavigates(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.page("/next", `<p data-webmcp-scope="b"></p>`)
	p := s.open("")
	p.Eval(`m.subscribe(({phase}) => { if (phase === "result") { location.href = "/next"; return new Promise(() => {}); } }); 0`)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)
	waitTools(p, "b", "ab")

	p.Eval(`m.implement("highlight", async () => { location.assign("/page"); await new Promise((resume) => setTimeout(resume, 300)); return "leaving"; }); 0`)
	equal(t, text(p.Call("highlight", `{"row":1}`)), `{"success":true,"data":"leaving"}`)
	waitTools(p)
	console(t, p)
}

func TestPageTool(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("")
	waitTools(p)
	p.Eval(`window.end = m.implement("highlight", ({row}) => {
		if (row === 8) throw {code: "NOT_FOUND", message: "No such row."};
		if (row === 9) throw Error("private");
		return typeof row + row;
	}); 0`)
	equal(t, text(p.Call("highlight", `{"row":"2"}`)), `{"success":true,"data":"number2"}`)
	equal(t, s.lastTrace().Tool, "highlight")
	contains(t, text(p.Call("highlight", `{"row":0}`)), "INVALID_INPUT")
	contains(t, text(p.Call("highlight", `{"row":8}`)), `"code":"NOT_FOUND"`)
	equal(t, p.Call("highlight", `{"row":9}`).Error.Message, "The page's script failed. Its console has the cause.")
	p.Eval(`end()`)
	waitTools(p)
	console(t, p, "private")
}

func TestCancelling(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("")
	began, proceed := make(chan context.Context), make(chan struct{})
	s.during.Store(new(func(ctx context.Context) {
		began <- ctx
		<-proceed
	}))
	p.Eval(`window.results = []; m.subscribe(({result}) => { if (result) results.push(result.data ?? result.error.code); }); 0`)

	read := p.Start("echo", "")
	ctx := <-began
	read.Cancel()
	<-ctx.Done()
	proceed <- struct{}{}
	equal(t, read.Wait().Error.Code, "CANCELLED")

	write := p.Start("add", `{"n":5}`)
	<-began
	write.Cancel()
	equal(t, write.Wait().Error.Code, "CANCELLED")
	proceed <- struct{}{}
	p.Wait(`results.join() === "CANCELLED,5"`)
	contains(t, p.Eval(`m.tools.add({n: 1}, {signal: AbortSignal.abort()})`), "CANCELLED")
	equal(t, s.total.Load(), 5)
}

func TestLargeIntegers(t *testing.T) {
	t.Parallel()
	p := newSite(t).open("")
	equal(t, text(p.Call("echo", `{"id":"9007199254740993"}`)), `{"success":true,"data":{"id":"9007199254740993"}}`)
	contains(t, text(p.Call("echo", `{"id":9007199254740993}`)), "INVALID_INPUT", "id: ", "as a string")
	equal(t, p.Eval(`m.tools.echo({id: 9007199254740993n, real: 1e20}).then(({data}) => [data.id, data.real === 1e20])`), `["9007199254740993",true]`)
	contains(t, p.Eval(`m.tools.echo({real: NaN})`), "INVALID_INPUT")
	contains(t, p.Eval(`{ const loop = {}; loop.text = loop; m.tools.echo(loop) }`), "INVALID_INPUT")
}
