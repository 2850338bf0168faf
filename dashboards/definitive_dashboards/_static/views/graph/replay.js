// Stepping through the last change. Each event is [node, verdict, old value, new value].

import { button, h, setText } from "../../display/dom.js";

const PLAYING_TIME = 7000;
const VERDICTS = { set: "was given a value", changed: "changed", same: "recomputed, same" };

/** Every node's value and state at the point of the last change that is on show. */
export function moment({ frame, replayed }) {
  const values = [...frame.values];
  const states = values.map(([sort]) => (sort === "hidden" ? "hidden" : "untouched"));
  const happened = replayed ?? frame.events.length;
  for (const [place, , old] of frame.events.slice(happened).reverse()) values[place] = old;
  const firsts = new Map();
  for (const [place, verdict, old, now] of frame.events.slice(0, happened)) {
    // A script may change a node and then change it back.
    const differs = firsts.has(place)
      ? String(firsts.get(place)) !== String(now)
      : verdict !== "same";
    if (!firsts.has(place)) firsts.set(place, old);
    states[place] = differs ? "changed" : "same";
  }
  return { values, states, current: frame.events[replayed - 1]?.[0] };
}

export function createReplay(client) {
  let timer = null;
  const total = () => client.frame.events.length;
  const position = () => client.replayed ?? total();

  function show(step) {
    client.replayed = step > total() ? null : Math.max(0, step);
    client.draw();
  }

  function stop() {
    clearInterval(timer);
    timer = null;
  }

  function go(step) {
    stop();
    show(step);
  }

  function toggle() {
    if (timer) return go(position());
    const pause = Math.min(600, Math.max(40, PLAYING_TIME / total()));
    const stride = Math.ceil((total() * pause) / PLAYING_TIME);
    timer = setInterval(() => show(position() + stride), pause);
    show(position() < total() ? position() : 0);
  }

  const arrow = (label, sign, by) =>
    button(sign, () => go(position() + by), "outlined.square", {
      "aria-label": label,
      title: label,
    });
  const [back, forward] = [arrow("Step back", "◀", -1), arrow("Step forward", "▶", 1)];
  const play = button("Replay", toggle, "outlined.play");
  const scrubber = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Position in the last change",
    oninput: () => go(Number(scrubber.value)),
  });
  const caption = h("p.caption", { role: "status" });

  function describe() {
    const { events } = client.frame;
    if (!events.length)
      return client.setup.page?.copy ? "" : "Change something to see what follows";
    if (client.replayed === 0) return "Before the change";
    if (client.replayed !== null) {
      const [place, verdict] = events[client.replayed - 1];
      return `${client.replayed} of ${events.length}: ${client.nodes[place].name} ${VERDICTS[verdict]}`;
    }
    const count = (test) => new Set(events.filter(test).map(([place]) => place)).size;
    const visible = new Set(
      client.nodes.filter(
        (node, place) =>
          node.formula !== null &&
          node.kind !== "function" &&
          client.frame.values[place][0] !== "hidden",
      ),
    );
    const ran = count(([place, verdict]) => verdict !== "set" && visible.has(client.nodes[place]));
    if (!ran) {
      const given = count(() => true);
      const what = given > 1 ? `${given} observables` : client.nodes[events[0][0]].name;
      return client.frame.secret ? `${what} set` : `${what} set, nothing to recompute`;
    }
    const { states } = moment(client);
    const changed = count(
      ([place, verdict]) =>
        verdict !== "set" && states[place] === "changed" && visible.has(client.nodes[place]),
    );
    return `${ran} of ${visible.size} recomputed, ${changed} changed`;
  }

  function draw() {
    if (client.replayed === null) stop();
    scrubber.max = total();
    scrubber.value = position();
    scrubber.disabled = play.disabled = back.disabled = forward.disabled = !total();
    setText(play, timer ? "Pause" : "Replay");
    setText(caption, describe());
  }

  return { el: h("div.replay", {}, back, play, forward, scrubber, caption), draw };
}
