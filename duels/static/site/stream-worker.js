// Shared by all tabs. A browser allows six connections to a host, so a stream in each tab would hang actions.

import { Stream } from "./stream.js";

const MAX_SUBJECTS = 32;
const tabs = new Map(); // port: its subjects, the latest to speak last
const stream = new Stream((type, data) => tabs.forEach((_, port) => port.postMessage([type, data])));

self.onconnect = ({ ports: [port] }) => {
  port.onmessage = ({ data: subjects }) => {
    tabs.delete(port);
    if (subjects.length) tabs.set(port, subjects);
    stream.watch([...new Set([...tabs.values()].reverse().flat())].slice(0, MAX_SUBJECTS));
  };
};
