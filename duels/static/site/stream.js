// One connection for any number of subjects, such as "duel=k7m2" or "me=1".
// Besides the server's events it delivers "open" on each connection, and "down" when an attempt fails.

const EVENTS = ["duel", "game", "me", "tournament", "match", "lobby", "ping"];
const RETRY_MS = 2000;

export class Stream {
  #source;
  #timer;

  constructor(deliver) {
    this.deliver = deliver;
  }

  // Connects afresh, so the server sends the present state of every subject again.
  watch(subjects, afterMs = 0) {
    clearTimeout(this.#timer);
    this.#source?.close();
    if (subjects.length) this.#timer = setTimeout(() => this.#connect(subjects), afterMs);
  }

  #connect(subjects) {
    let hasOpened = false;
    this.#source = new EventSource(`/api/v1/live?matches=none&${subjects.join("&")}`);
    for (const type of EVENTS) this.#source.addEventListener(type, ({ data }) => this.deliver(type, JSON.parse(data)));
    this.#source.onopen = () => {
      hasOpened = true;
      this.deliver("open");
    };
    // A browser gives up for good after an error status, so the retrying is ours.
    this.#source.onerror = () => {
      if (!hasOpened) this.deliver("down");
      this.watch(subjects, RETRY_MS * (0.5 + Math.random()));
    };
  }
}
