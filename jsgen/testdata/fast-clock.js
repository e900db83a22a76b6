// Makes the page's time pass faster, for tests that would otherwise wait out the runtime's pauses.
window.speedUp = (factor) => {
  const now = performance.now.bind(performance);
  const began = now();
  performance.now = () => began + (now() - began) * factor;
  const { setTimeout } = window;
  window.setTimeout = (run, delay = 0, ...rest) => setTimeout(run, delay / factor, ...rest);
};
