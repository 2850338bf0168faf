// The requests that the session has yet to answer. They go one at a time, so none overtakes
// another.

import { uniqueId } from "../display/dom.js";

// In characters. Jupyter closes its socket on a message of 10 MiB.
const LONGEST_MESSAGE = 1_000_000;

/** The messages that carry a request. Each has an id, by which the session knows a repeat. */
function messagesOf(request) {
  const text = JSON.stringify(request);
  if (text.length <= LONGEST_MESSAGE) return [{ ...JSON.parse(text), id: uniqueId() }];
  const count = Math.ceil(text.length / LONGEST_MESSAGE);
  return Array.from({ length: count }, (_, number) => ({
    do: "piece",
    id: uniqueId(),
    number,
    last: number === count - 1,
    text: text.slice(number * LONGEST_MESSAGE, (number + 1) * LONGEST_MESSAGE),
  }));
}

export class Requests {
  #waiting = [];
  #last = null;

  get length() {
    return this.#waiting.length;
  }

  /** For how many milliseconds the oldest has gone unanswered. */
  get delay() {
    return this.length ? performance.now() - this.#waiting[0].asked : 0;
  }

  /**
   * Queue a request, and return a promise of its reply. `make` gives the request when its turn
   * comes. If the last request is not yet sent and has the same `slot`, it is dropped, with the
   * reply `superseded`. So while a slider is dragged, only its latest position waits to be sent.
   */
  add(make, slot) {
    if (slot && this.length > 1 && this.#waiting.at(-1).slot === slot)
      this.#waiting.pop().resolve({ superseded: true });
    this.#last = new Promise((resolve) =>
      this.#waiting.push({ make, slot, resolve, sent: 0, asked: performance.now() }),
    );
    return this.#last;
  }

  /** Resolves when the latest of them has been answered. */
  async answered() {
    let reply = await this.#last;
    while (reply?.superseded) reply = await this.#last;
  }

  /** The message whose answer is awaited. */
  get message() {
    const [first] = this.#waiting;
    if (!first) return null;
    first.request ??= first.make();
    first.messages ??= messagesOf(first.request);
    return first.messages[first.sent];
  }

  /** Take the reply to that message. Returns the request, unless it has more pieces to send. */
  settle(reply) {
    const [first] = this.#waiting;
    first.sent += 1;
    if (reply.more) return null;
    this.#waiting.shift().resolve(reply);
    return first.request;
  }

  /** Send the first request again from its first piece, as a new session has had none of them. */
  startOver() {
    if (this.length) this.#waiting[0].sent = 0;
  }

  refuseAll(error) {
    this.#waiting.splice(0).forEach(({ resolve }) => resolve({ error }));
  }
}
