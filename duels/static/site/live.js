// Live updates for this page. A handler gets the present state first, then each change, and perhaps repeats.

import { Stream } from "./stream.js";

const subjects = new Set();
const handlers = [];
let isPending = false;

const deliver = (type, data) => handlers.forEach((handler) => handler(type, JSON.parse(data)));

function connect() {
  if (window.SharedWorker) {
    const worker = new SharedWorker(new URL("stream-worker.js", import.meta.url), { type: "module" });
    worker.port.onmessage = ({ data }) => deliver(...data);
    worker.onerror = () => {
      send = ownStream();
      resubscribe();
    };
    return (list) => worker.port.postMessage(list);
  }
  return ownStream();
}

// Without a shared worker, a tab out of sight gives up its connection, unless it waits for a turn.
function ownStream() {
  const stream = new Stream(deliver);
  document.addEventListener("visibilitychange", resubscribe);
  return (list) => stream.watch(document.hidden && !document.body.dataset.waiting ? [] : list);
}

let send = connect();

function resubscribe() {
  if (isPending) return;
  isPending = true;
  setTimeout(() => {
    isPending = false;
    send([...subjects]);
  });
}

function watch(subject, handler) {
  subjects.add(subject);
  handlers.push(handler);
  resubscribe();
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
  watch(`tournament=${id}`, (type, data) => ["tournament", "match"].includes(type) && data.id.startsWith(id) && onChange());
}

export function watchLobby(onChange) {
  watch("lobby=1", (type, data) => type === "lobby" && onChange(data));
}

// A connection can die unnoticed while a phone sleeps or changes network.
addEventListener("online", resubscribe);
addEventListener("pageshow", (event) => event.persisted && resubscribe());
document.addEventListener("visibilitychange", () => document.hidden || resubscribe());
addEventListener("pagehide", () => send([]));
