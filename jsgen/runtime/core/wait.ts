export function sleep(milliseconds: number): Promise<unknown> {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/** Resolves in a later task. Unlike a timer, a message is not delayed in a background tab. */
export function nextTask(): Promise<unknown> {
  return new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume(port1.close()); // In Node, an open port keeps the process alive.
    port2.postMessage(0);
  });
}
