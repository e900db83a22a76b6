import { byId } from "./dom.ts";
import { recall, remember } from "./memory.ts";

const mute = byId("mute");
let audio: AudioContext | undefined;

function showMute(): void {
  mute.ariaPressed = `${recall("muted") === "true"}`;
}

export function setUpSound(): void {
  showMute();
  addEventListener("storage", showMute);
  mute.onclick = () => {
    mute.ariaPressed = `${mute.ariaPressed !== "true"}`;
    remember("muted", mute.ariaPressed);
  };
  addEventListener("input", click);
}

function tone(type: OscillatorType, from: number, to: number, seconds: number, volume: number, delay = 0): void {
  // A browser keeps a page silent until it has been touched.
  if (mute.ariaPressed === "true" || document.hidden || !navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  const start = audio.currentTime + delay;
  const oscillator = new OscillatorNode(audio, { type });
  const envelope = new GainNode(audio, { gain: 0 });
  oscillator.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + seconds);
  envelope.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + seconds);
  oscillator.connect(envelope).connect(audio.destination);
  oscillator.start(start);
  oscillator.stop(start + seconds);
}

export function click(): void {
  tone("square", 1900, 700, 0.025, 0.03);
}

export function clunk(): void {
  tone("triangle", 170, 45, 0.14, 0.35);
}

export function chime(): void {
  for (const [i, pitch] of [659, 880, 1319].entries()) tone("sine", pitch, pitch, 0.5, 0.12, i * 0.09);
}

export function buzz(): void {
  for (const delay of [0, 0.17]) tone("sawtooth", 120, 100, 0.16, 0.12, delay);
}

export function powerUp(): void {
  tone("sawtooth", 40, 660, 1.5, 0.14);
  tone("sine", 80, 1320, 1.5, 0.12);
}
