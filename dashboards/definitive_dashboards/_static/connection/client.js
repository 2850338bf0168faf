// The page's side of a session. It sends requests, and keeps a copy of the *frame*, which is all
// that the page shows. Each update from the session says how the frame has changed.

import { setText } from "../display/dom.js";
import { Requests } from "./requests.js";

// A *jump* is a request that puts the whole model in another state.
const JUMPS = new Set("undo redo go reset begin example open bring_back step".split(" "));
const NEVER_APPLIED = "The server restarted before it could do this.";

function patched(frame, { parts, lists }) {
  const next = { ...frame, ...parts };
  for (const [name, [length, items]] of Object.entries(lists)) {
    next[name] = Object.assign([...frame[name]], items, { length });
  }
  return next;
}

export class Client {
  // While a change is being replayed, how many of its events have happened; otherwise null.
  replayed = null;
  chosenNotation = null;
  theme = "light";
  // The observables that a lesson's step is about.
  subjects = [];
  // How many jumps there have been. Text that was typed before the last one is out of date.
  jumps = 0;
  // For each table, what has been typed into it and refused.
  refusals = new Map();
  // Puts a running script's question to the user. The Input card sets it.
  prompt = null;
  // Gives the request that hands a new session the work so far.
  resumeRequest = null;
  // Null while the session can be reached. Otherwise "lost", or else why it never can be again.
  outage = null;
  // After a new session has taken over, whether the work was "kept" or "dropped".
  restarted = null;

  #connection;
  #sessionId;
  #latest;
  #serial;
  #requests = new Requests();
  // After a restart: the requests that restore the work. No frame is shown until they are answered.
  #recovery = new Requests();
  #parts = [];
  #listeners = [];
  #refusalLines = new Set();
  #paused = null;
  #work = [];
  // For each grid, the request for the rows that it has in sight.
  #rowRequests = new Map();

  constructor(connection) {
    this.#connection = connection;
    this.setup = connection.setup;
    this.#adoptSession();
    this.#show();
    connection.listener = {
      receive: (update) => this.#unlessPaused(() => this.#receive(update)),
      opened: () => this.#unlessPaused(() => this.#reopen()),
      embedded: () => this.draw(),
      lost: () => this.#unlessPaused(() => this.#report("lost")),
      failed: (why) => this.#unlessPaused(() => this.#report(why)),
    };
    // A notebook drops what is sent before a view is drawn.
    if (!this.setup.served) this.#transmit();
  }

  /** Register a part of the page: {el, draw}. Returns its element. */
  add(part) {
    this.#parts.push(part);
    return part.el;
  }

  draw() {
    this.#unlessPaused(() => this.#parts.forEach((part) => part.draw()));
  }

  /**
   * Draw nothing until `unpause`, since a button that is redrawn while it is down loses its click.
   */
  pause() {
    this.#paused ??= [];
  }

  unpause() {
    const jobs = this.#paused ?? [];
    this.#paused = null;
    jobs.forEach((job) => job());
  }

  #unlessPaused(job) {
    if (this.#paused) this.#paused.push(job);
    else job();
  }

  /** Show any refusal in a line of the page, until the model next changes. */
  showRefusal(line, { error }) {
    setText(line, error ?? "");
    this.#refusalLines.add(line);
  }

  /**
   * The listener gets each reply and its request, after the frame is updated and before it is
   * drawn.
   */
  onReply(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Ask the session to do something. `details` may be a function, to be called when its turn comes.
   * If a script has a question, `prompt` puts it to the user, and the request is made again
   * with all the answers so far.
   */
  async send(request, details = {}, slot = details.edit) {
    let reply = await this.#post(request, details, slot);
    const replies = [];
    while (reply.question) {
      const answer = await this.prompt.ask(reply.question);
      replies.push(answer);
      reply =
        answer === null
          ? { error: "You stopped the script." }
          : await this.#post(request, { ...details, replies });
    }
    if (replies.length) this.prompt.close();
    return reply;
  }

  #post(request, details, slot) {
    const make = () => ({ do: request, ...(typeof details === "function" ? details() : details) });
    const reply = this.#requests.add(make, slot);
    this.onRequest?.();
    if (this.#requests.length === 1 && !this.outage) this.#transmit();
    return reply;
  }

  /** Make a move on the board. */
  move(action, details = {}, slot = details.edit) {
    return this.send("board", { action, ...details }, slot);
  }

  select(name) {
    return this.send("select", { name }, "select");
  }

  /** Ask for some rows of a grid: the first, and how many. */
  requestRows(name, rows) {
    this.#rowRequests.set(name, { do: "table", action: "look", name, rows });
    return this.send("table", { action: "look", name, rows }, `look ${name}`);
  }

  embed(name) {
    return this.#connection.embed(name);
  }

  /** Resolves when all that has been asked so far is answered. */
  idle() {
    return this.#requests.answered();
  }

  /** The place of the selected observable, or of the selected cell's column. */
  get selected() {
    const facts = this.frame.inspector;
    return this.index.get(facts?.cell?.column ?? facts?.name);
  }

  get isDashboard() {
    return this.frame.showing === "dashboard";
  }

  /** The notation of what the user types: the model's own, until they choose one. */
  get notation() {
    return this.chosenNotation ?? this.frame.notation;
  }

  get unanswered() {
    return this.#requests.length;
  }

  get delay() {
    return this.#requests.delay;
  }

  /** The text of the saved model, if this page keeps it and it can be saved. */
  get work() {
    const { work, unkept } = this.frame;
    if (work !== this.#work[0]) this.#work = [work, work?.join("\n")];
    return unkept ? undefined : this.#work[1];
  }

  valueOf(name) {
    return this.frame.values[this.index.get(name)] ?? ["undefined", "UNDEFINED"];
  }

  #adoptSession() {
    const { setup, firstFrame } = this.#connection;
    [this.#sessionId, this.#latest, this.#serial] = [
      setup.sessionId,
      firstFrame.whole,
      firstFrame.serial,
    ];
  }

  get #queue() {
    return this.#recovery.length ? this.#recovery : this.#requests;
  }

  /** With no request to make, this only asks for any update that has been missed. */
  #transmit() {
    this.#connection.send({ ...this.#queue.message, seen: this.#serial });
  }

  /** Apply an update to the frame, hand its reply to whoever asked, draw, and send what is next. */
  #receive({ serial, reply, whole, ...changes }) {
    if (serial > this.#serial) {
      if (!whole && serial > this.#serial + 1) return this.#transmit();
      [this.#latest, this.#serial] = [whole ?? patched(this.#latest, changes), serial];
    }
    const isAnswer = Boolean(reply) && reply.id === this.#queue.message?.id;
    if (this.#recovery.length) return isAnswer && this.#recover(reply);
    if (this.outage) return;
    this.#show();
    const request = isAnswer && this.#requests.settle(reply);
    if (request) {
      if (JUMPS.has(request.do) && !reply.error) this.jumps += 1;
      this.#listeners.forEach((listener) => listener(reply, request));
    }
    const hasNext = isAnswer && this.#requests.length;
    this.draw();
    if (hasNext) this.#transmit();
  }

  #report(outage) {
    if (!this.outage || this.outage === "lost") this.outage = outage;
    this.draw();
  }

  #reopen() {
    const { sessionId, page } = this.#connection.setup;
    if (this.outage !== "lost") return;
    if (sessionId !== this.#sessionId) {
      if (JSON.stringify(page) !== JSON.stringify(this.setup.page))
        return this.#report("The server has restarted with another version of this page.");
      this.#adoptSession();
      this.#prepareRecovery();
    }
    if (!this.#recovery.length) this.outage = null;
    this.#transmit();
    this.draw();
  }

  /**
   * The server has restarted, so queue the requests that give the new session the work so far. An
   * unanswered request can be sent again, since whatever the old session did for it has gone.
   */
  #prepareRecovery() {
    const { inspector, script, showing } = this.frame;
    const resumeRequest = this.resumeRequest?.();
    if (resumeRequest) this.#requests.startOver();
    else this.#requests.refuseAll(NEVER_APPLIED);
    this.#recovery = new Requests();
    const select = { do: "select", name: inspector?.name ?? null };
    const watch = { do: "watch_script", wanted: script !== null };
    const requests = [resumeRequest, { do: "show", view: showing }, select, watch];
    for (const request of [...requests, ...this.#rowRequests.values()])
      if (request) this.#recovery.add(() => request);
    this.restarted = resumeRequest ? "kept" : "dropped";
  }

  #recover(reply) {
    this.#recovery.settle(reply);
    const refusal = reply.error ?? reply.unopened;
    if (refusal) {
      this.#recovery = new Requests();
      return this.#report(`The server has restarted, and cannot open your work. ${refusal}`);
    }
    if (!this.#recovery.length) this.outage = null;
    this.#transmit();
  }

  #show() {
    const [before, frame] = [this.frame, (this.frame = this.#latest)];
    if (frame.events !== before?.events) this.replayed = null;
    if (frame.changes !== before?.changes) {
      this.#refusalLines.forEach((line) => setText(line, ""));
      this.#refusalLines.clear();
    }
    if (frame.nodes === before?.nodes && frame.families === before.families) return;
    this.nodes = frame.nodes.map((node) => ({ ...node, dependents: [] }));
    this.structure = { nodes: this.nodes, families: frame.families };
    this.index = new Map(this.nodes.map((node, place) => [node.name, place]));
    this.nodes.forEach((node, place) => {
      node.sources.forEach((source) => this.nodes[source].dependents.push(place));
    });
  }
}
