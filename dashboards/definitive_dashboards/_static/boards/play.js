// Play: stepping an input through its range. It is one edit, as a drag of its slider would be.

import { button, setText, uniqueId } from "../display/dom.js";

const MOST_STEPS = 100;
// In milliseconds: for the whole range if the model is quick enough, and the most for one step.
const [PLAYING_TIME, SLOWEST] = [6000, 400];

/** Evenly spaced values, all of which the slider can take, from one end to the other. */
function stopsOf({ min, max, step }) {
  const steps = Math.floor((max - min) / step + 1e-9);
  const stride = Math.ceil(steps / MOST_STEPS) || 1;
  const at = (n) => Number((Number(min) + Math.min(steps, n * stride) * step).toPrecision(12));
  return Array.from({ length: Math.ceil(steps / stride) + 1 }, (_, n) => at(n));
}

export function createPlay(client, { name, label }, slider) {
  const stops = stopsOf(slider);
  const pause = Math.min(SLOWEST, PLAYING_TIME / stops.length);
  // The name of the edit that is playing, and the place of the last value that was taken.
  let [playing, reached] = [null, -1];
  const el = button("", () => (playing ? stop() : play()), "play-input");

  function stop() {
    playing = null;
    show();
  }

  function show() {
    setText(el, playing ? "❚❚" : "▶");
    el.setAttribute("aria-label", `${playing ? "Pause" : "Play"} ${label}`);
    el.title = playing ? "Pause" : "Play through its range";
  }

  async function play() {
    const [edit, jumps] = [(playing = uniqueId()), client.jumps];
    const set = (n) => client.send("set", { name, sort: "number", text: String(stops[n]), edit });
    const isPaused =
      reached < stops.length - 1 && Number(client.valueOf(name)[1]) === stops[reached];
    if (!isPaused) reached = -1;
    show();
    for (let n = reached + 1; n < stops.length; n += 1) {
      const time = new Promise((resolve) => setTimeout(resolve, pause));
      const { error } = await set(n);
      // After a refusal, as at an end that is not allowed, the input has its value from before
      // Play.
      if (!error) reached = n;
      else if (reached >= 0) await set(reached);
      await time;
      // The next step would overwrite an Undo, so every request that is on its way is answered
      // first.
      await client.idle();
      if (playing !== edit) return;
      if (jumps !== client.jumps || !el.isConnected) break;
    }
    stop();
  }

  show();
  return { el, stop };
}
