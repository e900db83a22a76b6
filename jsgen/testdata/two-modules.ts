// This compiles only if the declarations of two registries fit in one program, and neither loses its types.
import * as other from "./other/tools.js";
import * as app from "./tools.js";

app.tools.add({ n: 1 });
other.tools.where();
// @ts-expect-error A module has only its own tools.
other.tools.add({ n: 1 });

window.__webmcp.tools.add({ n: 1 });
window.__webmcp.tools.where();
// @ts-expect-error No registry has this tool.
window.__webmcp.tools.absent();

document.addEventListener("webmcp:write", ({ detail }) => {
  if (detail.tool === "where" && detail.result.success) detail.result.data satisfies string;
  if (detail.tool === "add" && detail.result.success) detail.result.data.toString();
  // @ts-expect-error No registry has this tool.
  if (detail.tool === "absent") return;
});
