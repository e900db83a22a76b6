// What a page's own script or form would send. It is written with the browser's means alone.

function addressOf(base, { id, q, tags }) {
  const query = new URLSearchParams(q === undefined ? [] : [["q", q]]);
  for (const tag of tags ?? []) query.append("tags", tag);
  return `${base}/${encodeURIComponent(id)}?${query}`;
}

function submit(action, enctype, { title, labels, urgent, file }) {
  const form = Object.assign(document.createElement("form"), { action, enctype, method: "post", target: "answer" });
  const add = (tag, properties) => form.appendChild(Object.assign(document.createElement(tag), properties));
  add("textarea", { name: "title", value: title });
  for (const value of labels) add("input", { type: "checkbox", name: "labels", value, checked: true });
  add("input", { type: "checkbox", name: "urgent", checked: urgent });
  if (file) {
    const chosen = new DataTransfer();
    chosen.items.add(new File([file.text], file.name, { type: file.mediaType }));
    add("input", { type: "file", name: "file" }).files = chosen.files;
  }
  document.body.append(form);
  return new Promise((resolve) => {
    document.querySelector("iframe").onload = () => resolve(form.remove());
    form.submit();
  });
}

window.act = async (base, method, kind, input, json) => {
  const address = addressOf(base, input);
  if (kind === "form") return submit(address, "application/x-www-form-urlencoded", input);
  if (kind === "multipart") return submit(address, "multipart/form-data", input);
  const headers = { Authorization: "Bearer ada", ...(json && { "Content-Type": "application/json" }) };
  await fetch(address, { method, headers, body: json || undefined });
};

// Returns the cookies that the browser sends to each of the paths.
window.cookiesAt = (paths) => Promise.all(paths.map(async (path) => (await fetch(`${path}?cookies`)).text()));
