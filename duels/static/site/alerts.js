// Getting a player's attention: a sound, the tab's title, a notification, and a screen that stays on.

const title = document.title;
let audio, wakeLock, wantsWake;

export const isMuted = () => localStorage.getItem("muted") === "yes";

// Browsers allow sound only after a gesture.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => (audio ??= new AudioContext()).resume(), { capture: true });
}

export function play(pitches, seconds = 0.16, volume = 0.15) {
  if (isMuted() || !audio) return;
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

export function markTitle(text) {
  document.title = text ? `▶ ${text} · ${title}` : title;
}

export function callPlayer(text, url) {
  play([523, 659, 784, 1047]);
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([150, 80, 150]);
  if (window.Notification?.permission !== "granted" || document.hasFocus()) return;
  try {
    // The tag makes one notification of those from several tabs.
    new Notification(text, { tag: url, icon: "/static/site/icon.svg" }).onclick = () => {
      focus();
      if (location.pathname !== url) location.assign(url);
    };
  } catch {
    // Some phones notify only from a service worker. They still get the sound and the buzz.
  }
}

export const mayAskToNotify = () => window.Notification?.permission === "default";

export async function keepAwake(wanted = wantsWake) {
  wantsWake = wanted;
  document.body.dataset.waiting = wanted ? "yes" : "";
  if (wanted && !document.hidden && (!wakeLock || wakeLock.released)) {
    wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  }
  if (!wantsWake) wakeLock?.release();
}

// The browser drops the lock whenever the tab is out of sight.
document.addEventListener("visibilitychange", () => keepAwake());
