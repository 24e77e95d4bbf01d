// Tones, and whether the browser lets this page make any.

import { $, element } from "./dom.js";

const STARTING_MS = 600;
let audio, owed;
let isExpected = false;

export const isMuted = () => localStorage.getItem("muted") === "yes";
const isAudible = () => audio?.state === "running";

export function setMuted(muted) {
  localStorage.setItem("muted", muted ? "yes" : "no");
  showIfBlocked();
}

// Some browsers allow sound after a gesture anywhere on the site, and others only after one on this page.
function start() {
  if (isMuted() || isAudible()) return;
  audio ??= new AudioContext();
  audio.onstatechange = () => {
    showIfBlocked();
    if (owed) whenAudible(owed);
  };
  audio.resume().catch(() => {});
}

function showIfBlocked() {
  const strip = $("#sound-blocked");
  strip.hidden = !isExpected || isMuted() || isAudible();
  if (strip.hidden || strip.hasChildNodes()) return;
  // Any click unblocks it, so the button needs no handler of its own.
  strip.append(gettext("Your browser is blocking the sound that calls you."), " ", element("button", {}, gettext("Turn on sound")));
}

// While a call may come, the page gets ready to sound it, and says so if it cannot.
export function expectSound(expected) {
  isExpected = expected;
  if (expected) start();
  setTimeout(showIfBlocked, STARTING_MS);
}

// Does it now, or else as soon as sound is allowed. Only the latest is kept.
export function whenAudible(action) {
  owed = isAudible() || isMuted() ? undefined : action;
  if (!owed) action();
}

export function play(pitches, seconds = 0.16, volume = 0.15) {
  if (isMuted() || !isAudible()) return;
  pitches.forEach((pitch, index) => {
    const at = audio.currentTime + index * seconds;
    const tone = new OscillatorNode(audio, { frequency: pitch, type: "triangle" });
    const gain = new GainNode(audio);
    gain.gain.setValueAtTime(volume, at).exponentialRampToValueAtTime(0.001, at + 2 * seconds);
    tone.connect(gain).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 2 * seconds);
  });
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, start);
