// This browser's subscription to Web Push.

import { get, patch, post, remove } from "./api.js";
import { language } from "./dom.js";

export const canPush = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

// Messages are written when no page is open, so the server keeps these two.
export const saveChoices = (choices = {}) =>
  patch("/me/notifications", { language, timezone: Intl.DateTimeFormat().resolvedOptions().timeZone, ...choices });

const present = async () => (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
const hex = (buffer) => [...new Uint8Array(buffer)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const bytes = (text) => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

// As the server names it, if there is one.
export async function subscriptionId() {
  const subscription = canPush && (await present());
  return subscription && hex(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(subscription.endpoint))).slice(0, 32);
}

// Call it from a click. Where there is no push, an open page can still notify.
export async function turnOn() {
  if ((await Notification.requestPermission()) !== "granted" || !canPush) return;
  const { push_key: key } = await get("/me/notifications");
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  await turnOff(); // an earlier one may be gone, or bound to another key
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: bytes(key) });
  await saveChoices();
  await post("/me/subscriptions", subscription.toJSON());
}

export async function turnOff() {
  const id = await subscriptionId();
  if (!id) return;
  await remove(`/me/subscriptions/${id}`);
  await (await present()).unsubscribe();
}
