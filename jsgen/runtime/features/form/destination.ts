import { parseExactly } from "../../core/json.ts";
import { warnOnce } from "../../page/document.ts";
import { ancestry } from "../../page/frames.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { webURL } from "../../page/visit.ts";

/** How a form asks to be submitted. */
export interface Destination {
  /** Where it posts. There is none if it uses another method, or leaves submitting to a script. */
  postURL?: URL;
  /** It names no action, so postURL is only the page's own address. */
  implied?: boolean;
  multipart?: boolean;
  /** htmx would send it, with these values and headers besides. */
  htmx?: { values: [string, string][]; headers: [string, string][] };
  /** The page to which a form with the method GET leads, without its query. */
  getURL?: URL;
}

export function destinationOf(element: HTMLFormElement, submitter: HTMLElement | null | undefined): Destination {
  const form = unshadowed(element);
  const attribute = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const hx = (name: string) => (submitter && htmxAttribute(submitter, name)) ?? htmxAttribute(element, name);
  const verb = ["post", "get", "put", "patch", "delete", "query"].find((each) => hx(each) !== undefined);
  const htmxAction = hx("action") ?? (verb && hx(verb));
  const method = (hx("action") === undefined && verb ? verb : (hx("method") ?? attribute("method")))?.toLowerCase();
  const action = htmxAction ?? attribute("action");
  const url = webURL(action || location.href, document.baseURI);
  if (!url) return {};
  if (method !== "post") return htmxAction === undefined && (method ? method === "get" : action) ? { getURL: url } : {};
  const multipart = (hx("encoding") ?? attribute("enctype"))?.toLowerCase() === "multipart/form-data";
  if (htmxAction === undefined) return { postURL: url, implied: !action, multipart };
  const htmx = { values: inherited(element, "vals"), headers: inherited(element, "headers") };
  return { postURL: url, implied: !action, multipart, htmx };
}

/** Returns the question that htmx or Turbo would ask before sending a form. */
export function confirmationOf(form: HTMLFormElement, submitter: HTMLElement | null | undefined): string | undefined {
  const own = submitter ? [submitter, form] : [form];
  const outer = ancestry(form).slice(1);
  const questions = [
    ...own.map((each) => unshadowed(each).getAttribute("data-turbo-confirm") ?? htmxAttribute(each, "confirm")),
    ...[form, ...outer].map(
      (each) =>
        htmxAttribute(each, "confirm:inherited") ?? (inheritsAll() ? htmxAttribute(each, "confirm") : undefined),
    ),
  ];
  const text = questions.find((each) => each !== undefined);
  return text === "unset" ? undefined : text;
}

function inheritsAll(): boolean {
  return /^[12]\./.test((window as { htmx?: { version?: string } }).htmx?.version ?? "");
}

function htmxAttribute(element: Element, name: string): string | undefined {
  const { getAttribute } = Element.prototype;
  return getAttribute.call(element, `hx-${name}`) ?? getAttribute.call(element, `data-hx-${name}`) ?? undefined;
}

/** Reads hx-vals or hx-headers, outermost first. From version 4, htmx inherits only what is marked as inherited. */
function inherited(element: Element, name: string, isOuter = false): [string, string][] {
  const { parentElement } = unshadowed(element);
  const outer = parentElement ? inherited(parentElement, name, true) : [];
  const text =
    htmxAttribute(element, `${name}:inherited`) ?? ((!isOuter || inheritsAll()) && htmxAttribute(element, name));
  if (!text) return outer;
  try {
    const members = Object.entries(parseExactly(/^\s*\{/.test(text) ? text : `{${text}}`) as object);
    return [...outer, ...members.map(([key, value]): [string, string] => [key, `${value}`])];
  } catch {
    warnOnce(`An agent's submission goes without hx-${name}="${text}", which is not JSON.`);
    return outer;
  }
}
