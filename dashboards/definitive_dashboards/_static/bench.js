// The page's copy of the model, and its line to the server.

import { uniqueId } from "./dom.js";

// The requests that put the whole model in another state.
const JUMPS = new Set(["undo", "redo", "go", "reset", "example", "open", "bring_back", "step"]);

export class Bench {
  #component;
  #waiting = [];
  #parts = [];
  #listeners = [];

  constructor(component) {
    this.#component = component;
    this.setup = JSON.parse(component.setup);
    // While a change is being replayed, how many of its events have happened; otherwise null.
    this.replayed = null;
    this.chosenNotation = null;
    // How many jumps there have been. A refusal from before one is out of date.
    this.jumps = 0;
    this.questioner = null;
    this.#read();
    component.on(["structure", "frame"], () => this.#receive());
  }

  /** Register a part of the page: {el, draw}. Returns its element. */
  add(part) {
    this.#parts.push(part);
    return part.el;
  }

  draw() {
    this.#parts.forEach((part) => part.draw());
  }

  /** Hear each reply, and its request, once: when its frame has been read and before it is drawn. */
  onReply(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Ask the server to do something. If a script has a question, `questioner` puts it to the user,
   * and the request is made again with all the answers so far.
   */
  async send(request, details = {}) {
    let reply = await this.#post(request, details);
    const replies = [];
    while (reply.question) {
      const answer = await this.questioner.ask(reply.question);
      replies.push(answer);
      reply =
        answer === null
          ? { error: "You stopped the script." }
          : await this.#post(request, { ...details, replies });
    }
    if (replies.length) this.questioner.close();
    return reply;
  }

  /** Requests go one at a time, so none overtakes another. */
  #post(request, details) {
    return new Promise((resolve) => {
      const message = { do: request, id: uniqueId(), ...details };
      this.#waiting.push({ message, resolve, asked: performance.now() });
      this.onRequest?.();
      if (this.#waiting.length === 1) this.#sendNext();
    });
  }

  move(action, details = {}) {
    return this.send("board", { action, ...details });
  }

  select(name) {
    return this.send("select", { name });
  }

  get selected() {
    return this.index.get(this.frame.inspector?.name);
  }

  /** The notation of what the user types: the model's own, until they choose one. */
  get notation() {
    return this.chosenNotation ?? this.structure.notation;
  }

  /** For how many milliseconds the oldest request has gone unanswered. */
  get delay() {
    return this.#waiting.length ? performance.now() - this.#waiting[0].asked : 0;
  }

  valueOf(name) {
    return this.frame.values[this.index.get(name)] ?? ["undefined", "UNDEFINED"];
  }

  #sendNext() {
    if (this.#waiting.length) this.#component.send_msg(this.#waiting[0].message);
  }

  #read() {
    if (this.#component.structure !== this.structureText) {
      this.structureText = this.#component.structure;
      this.pending = JSON.parse(this.structureText);
    }
    const frame = JSON.parse(this.#component.frame);
    // The two arrive separately, and neither makes sense without the other.
    if (frame.version !== this.pending.version) return false;
    if (this.structure !== this.pending) this.#adopt(this.pending);
    if (JSON.stringify(frame.events) !== JSON.stringify(this.frame?.events)) this.replayed = null;
    this.frame = frame;
    return true;
  }

  #adopt(structure) {
    this.structure = structure;
    this.nodes = structure.nodes;
    this.index = new Map(this.nodes.map((node, place) => [node.name, place]));
    this.nodes.forEach((node) => (node.dependents = []));
    this.nodes.forEach((node, place) => {
      node.sources.forEach((source) => this.nodes[source].dependents.push(place));
    });
  }

  #receive() {
    if (!this.#read()) return;
    const { reply } = this.frame;
    const answered = reply.id && this.#waiting[0]?.message.id === reply.id && this.#waiting.shift();
    if (answered) {
      if (JUMPS.has(answered.message.do) && !reply.error) this.jumps += 1;
      this.#listeners.forEach((listener) => listener(reply, answered.message));
      answered.resolve(reply);
      this.#sendNext();
    }
    this.draw();
  }
}
