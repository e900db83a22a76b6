// Changes a page at random under limited-host.js. After each step, a tool must run exactly if the page offers it.
window.walk = async (seed, steps) => {
  const random = (n) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  const form = '<form toolname="book" tooldescription="Book."><input name="name"><button>Go</button></form>';
  const show = (html) => {
    const holder = document.body.appendChild(document.createElement("div"));
    holder.innerHTML = html;
    return () => holder.remove();
  };
  const parts = {
    a: () => show('<p data-webmcp-scope="a"></p>'),
    b: () => m.activate("b"),
    highlight: () => m.implement("highlight", () => "lit"),
    book: () => show(form),
    view: () => show(`<button data-webmcp-opens="a">View ${random(1000)}</button>`),
  };
  const shown = new Map();
  for (let step = 1; step <= steps; step++) {
    const part = Object.keys(parts)[random(5)];
    if (shown.has(part)) shown.get(part)();
    if (!shown.delete(part)) shown.set(part, parts[part]());
    if (random(3) === 0) continue;
    await new Promise((resume) => setTimeout(resume));
    await m.status();
    for (const [name, input] of Object.entries({ a: {}, b: {}, highlight: { row: 1 }, book: { name: "" } })) {
      const result = host.definition(name) && (await host.call(name, input));
      const ran = !!result && !/not available now/.test(result.error?.message);
      if (ran !== shown.has(name)) return `step ${step}: ${name} gave ${JSON.stringify(result)}`;
    }
  }
  return host.off || host.changes;
};
