// Keeping a part of the page current.

// A task fetches an answer and shows it. From the moment that it is asked until then, its region
// is marked as busy. It has one request out at a time, and drops any answer but the latest.
// A task that comes `after` another is asked whenever that one is, and waits for it.
export class Task {
  isPending = false;
  #options;
  #turn = 0;
  #timer;
  #queue = Promise.resolve();
  #followers = [];

  // `repeat()` gives the milliseconds after which the task asks itself again.
  constructor({ fetch, show, fail = reportError, region, after, delay = 0, repeat }) {
    this.#options = { fetch, show, fail, region, after, delay, repeat };
    if (after) after.#followers.push(this);
  }

  ask(pause = this.#options.delay) {
    this.#expire();
    if (this.#options.after?.isPending) return;
    const turn = this.#turn;
    this.#timer = setTimeout(() => {
      this.#queue = this.#queue.then(() => this.#run(turn)).catch(reportError);
    }, pause);
  }

  #expire() {
    this.#turn++;
    clearTimeout(this.#timer);
    this.#setPending(true);
    for (const follower of this.#followers) follower.#expire();
  }

  #setPending(isPending) {
    this.isPending = isPending;
    this.#options.region?.setAttribute("aria-busy", isPending);
  }

  async #run(turn) {
    if (turn !== this.#turn) return;
    const { fetch, show, fail, repeat } = this.#options;
    const [{ value, reason }] = await Promise.allSettled([Promise.resolve().then(fetch)]);
    if (turn !== this.#turn) return;
    this.#setPending(false);
    for (const follower of this.#followers) follower.ask();
    if (reason) fail(reason);
    else show(value);
    if (repeat && !this.isPending) this.ask(repeat());
  }
}
