/**
 * Brings each element that has an id and data-webmcp-refresh up to date from the page's own address, or at once from
 * a copy of the page that script already has. If the server does not give the page, what is shown stays.
 */
export declare function refresh(page?: Document): Promise<void>;

declare global {
  interface GlobalEventHandlersEventMap {
    /** A fresh copy of the page has come, with any status. Preventing the default leaves the page as it is. */
    "webmcp:refresh": CustomEvent<{ page: Document; status: number }>;
  }
}
