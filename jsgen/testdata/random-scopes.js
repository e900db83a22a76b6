// Turns scopes on and off at random. It gives true if the browser's list matched them at every check.
(async () => {
  let seed = 7;
  let checks = 0;
  const random = (n) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  const live = [];
  for (let step = 1; step <= 1000; step++) {
    const scope = ["a", "b", "task"][random(3)];
    const kind = random(9);
    if (kind === 0) live.push({ scope, end: m.activate(scope) });
    else if (kind <= 2) {
      const wrapper = document.createElement("div");
      wrapper.appendChild(document.createElement("p")).dataset.webmcpScope = scope;
      (kind === 1 ? box : document.body).append(wrapper);
      live.push({ scope, boxed: kind === 1, end: () => wrapper.remove() });
    } else if (kind === 3) box.open ? box.close() : box.show();
    else if (live.length) live.splice(random(live.length), 1)[0].end();

    const pace = random(4);
    if (pace === 1) await 0;
    if (pace === 2) await new Promise((resume) => setTimeout(resume));
    if (pace === 3 || step === 1000) {
      await m.status();
      const on = (name) => live.some((each) => each.scope === name && (!each.boxed || box.open));
      const want = [
        on("a") && "a",
        (on("a") || on("b")) && "ab",
        "add",
        on("b") && "b",
        on("task") && "comment",
        "echo",
      ].filter(Boolean);
      const got = (await document.modelContext.getTools()).map((tool) => tool.name).sort();
      if (String(got) !== String(want)) return `step ${step}: ${got} for ${want}`;
      checks++;
    }
  }
  return checks > 200;
})();
