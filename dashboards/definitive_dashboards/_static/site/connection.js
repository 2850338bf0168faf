// The page's connection to a session that runs in a worker of its own. `../connection/panel.js`
// says what a connection is. A worker that dies, or stops answering, is replaced as a server would
// be.

// In milliseconds. The limits end any formula long before this, but not a loop in a Python class.
const LONGEST_SILENCE = 60_000;
const FATAL = "That stopped Python, which has been started again. Your model is as it was before.";

export class WorkerConnection {
  listener = null;
  #worker = null;
  #plan;
  #watchdog = null;
  // The id of the request that is being answered, and those that have killed a worker.
  #current = null;
  #fatal = new Set();

  /** `plan` is for the worker: which page this is, and where Pyodide is. */
  constructor(plan) {
    this.#plan = plan;
  }

  /** Resolves when the session is there. `tell` hears how far it has got, from 0 to 1. */
  open(tell = () => {}) {
    const worker = new Worker(new URL("worker.js", this.#plan.folder), { type: "module" });
    worker.postMessage(this.#plan);
    return new Promise((resolve, reject) => {
      const fail = (reason) => {
        worker.terminate();
        if (this.#worker === worker) this.#replace();
        else reject(new Error(reason));
      };
      worker.onerror = ({ message }) => fail(message ?? "worker.js could not be loaded.");
      worker.onmessage = ({ data: { stage, failure, setup, firstFrame, update } }) => {
        clearTimeout(this.#watchdog); // Any word shows that it is alive, or only downloading.
        if (stage) tell(...stage);
        if (failure) fail(failure);
        if (update) this.listener.receive(JSON.parse(update));
        if (!setup) return;
        [this.#worker, this.setup, this.firstFrame] = [
          worker,
          JSON.parse(setup),
          JSON.parse(firstFrame),
        ];
        resolve();
      };
    });
  }

  send(request) {
    if (!this.#worker) return;
    const { id, seen } = request;
    this.#current = id;
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#replace(), LONGEST_SILENCE);
    const safe = this.#fatal.has(id) ? { do: "drop", id, seen, reason: FATAL } : request;
    this.#worker.postMessage(JSON.stringify(safe));
  }

  embed() {
    return undefined;
  }

  async #replace() {
    this.#worker?.terminate();
    this.#worker = null;
    if (this.#current) this.#fatal.add(this.#current);
    this.listener.lost();
    try {
      await this.open();
      this.listener.opened();
    } catch ({ message }) {
      this.listener.failed(`Python could not be started again. ${message}`);
    }
  }
}
