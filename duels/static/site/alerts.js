// Getting a player's attention: a chime, the tab's title, a notification, and a screen that stays on.

import { holdStream } from "./live.js";
import { turnOn } from "./push.js";
import { play } from "./sound.js";

const title = document.title;
let wakeLock, wantsWake;

export const chime = () => play([523, 659, 784, 1047]);

export function markTitle(text) {
  document.title = text ? `▶ ${text} · ${title}` : title;
}

export function notify(text, url) {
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
export const askToNotify = () => turnOn().catch(() => {}); // without push, this page still notifies

export async function keepAwake(wanted = wantsWake) {
  wantsWake = wanted;
  holdStream("waiting", wanted);
  if (wanted && !document.hidden && (!wakeLock || wakeLock.released)) {
    wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  }
  if (!wantsWake) wakeLock?.release();
}

// The browser drops the lock whenever the tab is out of sight.
document.addEventListener("visibilitychange", () => keepAwake());
