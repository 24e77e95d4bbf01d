// Live updates for this page. A handler gets the present state first, then each change, and perhaps repeats.

import { noteServerTime } from "./api.js";
import { Stream } from "./stream.js";

const SILENCE_MS = 35000; // the server pings every 15 seconds
const subjects = new Set();
const handlers = [];
const holders = new Set();
let canShare = Boolean(window.SharedWorker);
let hangUp, pending, watchdog;

const tell = (type, data) => handlers.forEach((handler) => handler(type, data));

function receive(type, data) {
  expectNews();
  if (type === "ping") noteServerTime(data.at);
  tell(type, data);
}

// A connection can die without a word, and a phone may end the shared worker. Both leave only silence.
function expectNews() {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    tell("down");
    reconnect();
  }, SILENCE_MS);
}

// Joins the worker that is running, or starts one if it is gone. Gives a function that hangs up.
function sharedStream() {
  const worker = new SharedWorker(new URL("stream-worker.js", import.meta.url), { type: "module", name: "live" });
  worker.port.onmessage = ({ data }) => receive(...data);
  worker.port.postMessage([...subjects]);
  worker.onerror = () => {
    canShare = false;
    reconnect();
  };
  return () => {
    worker.port.onmessage = null;
    worker.port.postMessage([]);
  };
}

function ownStream() {
  const stream = new Stream(receive);
  stream.watch([...subjects]);
  return () => stream.watch([]);
}

function disconnect() {
  clearTimeout(pending);
  clearTimeout(watchdog);
  hangUp?.();
  hangUp = undefined;
}

// After a moment, so that all that a page watches as it loads makes one connection.
function reconnect() {
  disconnect();
  pending = setTimeout(() => {
    if (!canShare && document.hidden && !holders.size) return;
    hangUp = canShare ? sharedStream() : ownStream();
    expectNews();
  });
}

// Without a shared worker, a tab out of sight gives up its connection, unless it has a reason to hold it.
export function holdStream(reason, isHeld) {
  if (isHeld) holders.add(reason);
  else holders.delete(reason);
  if (isHeld && !hangUp) reconnect();
}

function watch(subject, handler) {
  subjects.add(subject);
  handlers.push(handler);
  reconnect();
}

export function watchMe(onMe) {
  watch("me=1", (type, me) => type === "me" && onMe(me));
}

export function watchDuel(id, onDuel, onGame) {
  watch(`duel=${id}`, (type, data) => {
    if (type === "duel" && data.id === id) onDuel(data);
    if (type === "game" && data.duel === id) onGame(data);
  });
}

export function watchTournament(id, onChange) {
  watch(`tournament=${id}`, (type, data) => type === "tournament" && data.id === id && onChange(data));
}

export function watchLobby(onChange) {
  watch("lobby=1", (type, data) => type === "lobby" && onChange(data));
}

export function watchOpening(onOpen) {
  handlers.push((type) => type === "open" && onOpen());
}

export function watchConnection(onState) {
  handlers.push((type) => onState(type !== "down"));
}

// A phone that sleeps or changes network loses its connection, and need not wait for the silence to show it.
addEventListener("online", reconnect);
addEventListener("offline", () => tell("down"));
addEventListener("pageshow", (event) => event.persisted && reconnect());
addEventListener("pagehide", disconnect);
document.addEventListener("visibilitychange", () => (!document.hidden || !(canShare || holders.size)) && reconnect());
