import type { ConfirmWords, Result, ToolError } from "../../core/contract.ts";
import { cancelled, failure } from "../../core/result.ts";
import { fieldSchema, type Spec } from "../../core/spec.ts";
import { sleep } from "../../core/wait.ts";
import { activity, isTyping } from "../../page/activity.ts";
import { hiddenFrameRefusal, isInHiddenFrame } from "../../page/frames.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { wordFault } from "../../page/words.ts";
import { controlsOf, hasOwnPurpose, isUsable, mainButton } from "./controls.ts";
import css from "./review.css";

/** Marks a form that waits for the person, for style sheets and the test kit. */
const mark = "data-webmcp-review";

/** Calls a listener for one of a form's events, before the page's own listeners, until the signal aborts. */
export function listenFirst(
  form: HTMLFormElement,
  type: string,
  signal: AbortSignal,
  listener: (event: Event) => void,
) {
  const root = unshadowed(form).getRootNode();
  const ofForm = (event: Event) => event.target === form && listener(event);
  (root instanceof ShadowRoot ? root : window).addEventListener(type, ofForm, { capture: true, signal });
}

/**
 * Waits for the person to submit a form, and takes that submission from the page, whose script would send it as the
 * person's. It returns the call's result if they do not. The focus stays, so that a key meant for the page submits nothing.
 */
export async function review(spec: Spec, element: HTMLFormElement, signal: AbortSignal): Promise<SubmitEvent | Result> {
  if (signal.aborted) return cancelled();
  if (isInHiddenFrame()) return hiddenFrameRefusal();
  const form = unshadowed(element);
  const root = form.getRootNode() as Document | ShadowRoot;
  // A constructed sheet needs no allowance in a Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets.push(sheet);
  form.setAttribute(mark, "");

  const waiting = new AbortController();
  let timer: number | undefined;
  const outcome = await new Promise<SubmitEvent | Result>((end) => {
    listenFirst(element, "submit", waiting.signal, (event) => {
      if (isForSomethingElse(spec, element, (event as SubmitEvent).submitter)) {
        const message =
          "The person pressed another of the form's buttons, which the page has acted on. This call was not run.";
        setTimeout(end, 0, failure("DECLINED", `${message} Check the page, and ask them before trying again.`));
        return;
      }
      event.preventDefault();
      event.stopImmediatePropagation();
      end(event as SubmitEvent);
    });
    listenFirst(element, "reset", waiting.signal, () => {
      end(failure("DECLINED", "The form was reset, and nothing was sent. Ask the person before trying again."));
    });
    signal.addEventListener("abort", () => end(cancelled()), { signal: waiting.signal });
    // A morph keeps the element, and removes the mark along with what was filled in.
    timer = setInterval(() => {
      if (!form.isConnected || !form.hasAttribute(mark)) end(formGone());
      else if (isInHiddenFrame()) end(hiddenFrameRefusal());
    }, 100);
  });
  waiting.abort();
  clearInterval(timer);
  form.removeAttribute(mark);
  root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  return outcome;
}

/** Reports whether a button that the person pressed is one such as Cancel, and not a choice of a value for the tool. */
function isForSomethingElse(spec: Spec, form: HTMLFormElement, button: HTMLElement | null): boolean {
  if (!button || !hasOwnPurpose(button) || button === mainButton(form)) return false;
  return button.matches("[formmethod=dialog]") || !fieldSchema(spec.inputSchema, button.getAttribute("name") ?? "");
}

/** Resolves once the person is not typing in a form, so that their next key does not approve what they have not seen. */
export async function pauseIn(forms: HTMLFormElement[], signal: AbortSignal | undefined): Promise<void> {
  while (!signal?.aborted && isTyping() && forms.flatMap(controlsOf).some((each) => each.matches(":focus")))
    await sleep(50);
}

/** Tells the person why what they submitted was refused, as the browser tells of a fault that it finds itself. */
export function showRefusal(
  form: HTMLFormElement,
  words: ConfirmWords,
  { code, message, faults }: ToolError,
  submittedAt: number,
): void {
  const controls = controlsOf(form).filter(isUsable);
  const [fault] = faults ?? [];
  const atFault = controls.find(({ name }) => name === fault?.path);
  const control = atFault ?? mainButton(form);
  // Reporting takes the focus, so it is only for one who is still waiting at the form.
  if (
    /^(DECLINED|CANCELLED)$/.test(code) ||
    activity().keyAt > submittedAt ||
    !controls.some((each) => each.matches(":focus"))
  )
    return;
  control?.setCustomValidity(atFault && fault ? wordFault(words, fault) : (words.errors?.[code] ?? message));
  control?.reportValidity();
  const shown = new AbortController();
  shown.signal.onabort = () => control?.setCustomValidity("");
  for (const type of ["keydown", "pointerdown", "input", "click"])
    addEventListener(type, () => shown.abort(), { capture: true, signal: shown.signal });
}

export function formGone(): Result {
  return failure("CONFLICT", "The page redrew or removed the form, and nothing was sent. List the tools again.");
}
