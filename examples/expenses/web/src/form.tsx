import type { UseMutationResult } from "@tanstack/react-query";
import type { ComponentProps, SubmitEvent } from "react";
import { CallError } from "./webmcp/tools.js";

const faultsOf = (error: Error | null) => (error instanceof CallError ? error.faults : []);

/** An input that shows the server's fault for the field of its name. */
export function Field({ label, error, ...input }: ComponentProps<"input"> & { label: string; error: Error | null }) {
  const fault = faultsOf(error).find(({ path }) => path === input.name);
  return (
    <label>
      {label}
      <input {...input} aria-invalid={!!fault} />
      {fault && (
        <small role="alert">
          {label} {fault.message}
        </small>
      )}
    </label>
  );
}

/** Shows a failure, unless the fields beside it do. */
export function Problem({ error, besideFields }: { error: Error | null; besideFields?: boolean }) {
  return error && !(besideFields && faultsOf(error).length) ? <p role="alert">{error.message}</p> : null;
}

/** Sends a form, and clears it only if that succeeds. */
export function submitTo<Data>({ mutate }: UseMutationResult<Data, Error, FormData>) {
  return (event: SubmitEvent<HTMLFormElement>) => {
    const form = event.currentTarget;
    event.preventDefault();
    mutate(new FormData(form), { onSuccess: () => form.reset() });
  };
}
