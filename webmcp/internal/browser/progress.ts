/** Copies each report of progress to the console, where the protocol hears it. This adds no name to the page. */
export default function reportProgress(): void {
  addEventListener("webmcp:progress", (event) => {
    console.debug("webmcp:progress", JSON.stringify((event as CustomEvent).detail));
  });
}
