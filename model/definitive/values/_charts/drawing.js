// Drawing a chart with Bokeh, from the data that `drawing.py` gives. A page and a notebook share it.
//
// It uses only the core of BokehJS, which every Panel page has. Names enter as plain text alone.

// The colours are Okabe and Ito's, which people with any common colour blindness can tell apart.
const THEMES = {
  light: {
    colours: ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"],
    text: "#586179",
    lines: "#e3e6ef",
  },
  dark: {
    colours: ["#56b4e9", "#e69f00", "#2fc79c", "#e08fbc", "#f0e442", "#ff7d3c", "#ffffff"],
    text: "#aab3ca",
    lines: "#323a55",
  },
};
const DASHES = [5, 4];
const FIELDS = { x: { field: "x" }, y: { field: "y" } };
const [CHARACTER, DAY] = [7, 86_400_000];

function element(style, ...children) {
  const made = document.createElement("div");
  made.style.cssText = style;
  made.append(...children);
  return made;
}

/** A number with its format's units. A tick has only as many decimals as it needs. */
function inFormat(number, { before, after, isPercent, useGrouping, decimals }, isTick) {
  const digits =
    isTick || decimals === null
      ? { maximumSignificantDigits: 10 }
      : { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const isExtreme = Math.abs(number) >= 1e15 || (isTick && number && Math.abs(number) < 1e-6);
  const notation = isExtreme ? "scientific" : "standard";
  const style = isPercent ? "percent" : "decimal";
  const options = {
    style,
    useGrouping: useGrouping || "min2",
    notation,
    signDisplay: "negative",
    ...digits,
  };
  return before + number.toLocaleString("en", options) + after;
}

function placeInWords({ scale, words, x }, place) {
  if (scale === "text") return words[place] ?? "";
  if (scale === "number") return inFormat(place, x.form);
  const time = new Date(place).toISOString();
  return place % DAY ? time.slice(0, 19).replace("T", " ") : time.slice(0, 10);
}

/** Only as fine as all the ticks need, and with the month in words, which no country misreads. */
function dateTick(tick, _, ticks) {
  const dates = ticks.map((each) => new Date(each));
  const [year, month, day] = ["numeric", "short", "numeric"];
  const clock = { hour: "2-digit", minute: "2-digit" };
  const years = new Set(dates.map((date) => date.getUTCFullYear()));
  const [, parts] = [
    [ticks.some((each) => each % 60_000), { ...clock, second: "2-digit" }],
    [ticks.some((each) => each % DAY), { day, month, ...clock }],
    [dates.some((date) => date.getUTCDate() > 1), { day, month, ...(years.size > 1 && { year }) }],
    [dates.some((date) => date.getUTCMonth() > 0), { month, year }],
    [true, { year }],
  ].find(([isNeeded]) => isNeeded);
  return new Date(tick).toLocaleString("en-GB", { ...parts, timeZone: "UTC" });
}

/** The ground under a line, which comes down to zero on each side of a gap. */
function ground({ x, y }) {
  const points = [];
  x.forEach((place, n) => {
    const isSound = (row) => Number.isFinite(x[row] + y[row]);
    if (!isSound(n)) return;
    if (!isSound(n - 1)) points.push([place, 0]);
    points.push([place, y[n]]);
    if (!isSound(n + 1)) points.push([place, 0]);
  });
  return { x: points.map(([place]) => place), y: points.map(([, height]) => height) };
}

function leastGap(places) {
  const ordered = [...new Set(places.filter(Number.isFinite))].sort((a, b) => a - b);
  const least = ordered.slice(1).reduce((gap, x, n) => Math.min(gap, x - ordered[n]), Infinity);
  return least === Infinity ? 1 : least;
}

/** What is drawn: each series of the chart, and behind them each of the pinned one. */
function linesOf(plot, pinned) {
  const width = (0.8 * leastGap(plot.x.values)) / plot.series.length;
  const lines = (from, isPinned) =>
    from.series.flatMap(({ name, values, form }, place) => {
      const index = isPinned ? plot.series.findIndex((other) => other.name === name) : place;
      if (index < 0 || from.scale !== plot.scale) return [];
      const isMoved = isPinned && String(from.words) !== String(plot.words);
      const places = isMoved ? from.words.map((word) => plot.words.indexOf(word)) : from.x.values;
      const x = places.map((each) => (each === null || (isMoved && each < 0) ? NaN : each));
      const data = { x, y: values.map((value) => value ?? NaN) };
      if (plot.kind === "bar") {
        data.left = x.map((each) => each + (index - plot.series.length / 2) * width);
        data.right = data.left.map((each) => each + width);
      }
      return [{ name, form, index, isPinned, data }];
    });
  const [now, before] = [lines(plot, false), pinned ? lines(pinned, true) : []];
  return plot.kind === "bar" ? [...now, ...before] : [...before, ...now];
}

function glyphOf(make, kind, colour, isPinned, ink) {
  const { x, y } = FIELDS;
  const stroke = { line_color: colour, line_width: 2, line_dash: isPinned ? DASHES : [] };
  const fill = { fill_color: isPinned ? null : colour };
  if (kind === "bar") {
    const sides = { left: { field: "left" }, right: { field: "right" }, top: y, bottom: 0 };
    return make("Quad", { ...sides, ...fill, ...stroke, line_color: isPinned ? ink : null });
  }
  if (kind === "scatter") return make("Scatter", { x, y, size: 7, line_color: colour, ...fill });
  return make("Line", { x, y, ...stroke, line_alpha: isPinned ? 0.7 : 1 });
}

/** For each place, the first line that has a point there. */
function skyline(lines) {
  const now = lines.filter(({ isPinned }) => !isPinned).map(({ data }) => data);
  const y = now[0].x.map((_, row) => now.map((data) => data.y[row]).find(Number.isFinite) ?? NaN);
  return { x: now[0].x, y };
}

/** What every line has at a place, or else what one `point` has. A bar speaks for its pinned one. */
function tipOf(plot, lines, place, point) {
  const hit = point && lines.find(({ data }) => data.y === point.data.y);
  const isTwin = ({ index }) => plot.kind === "bar" && index === hit?.index;
  const said = lines
    .filter((line) => !point || line === hit || isTwin(line))
    .sort((a, b) => a.index - b.index || a.isPinned - b.isPinned)
    .flatMap(({ name, form, isPinned, data }) => {
      const value = data.y[data === hit?.data ? point.index : data.x.indexOf(place)];
      const words = `${name}${isPinned ? ", pinned" : ""}: `;
      return Number.isFinite(value) ? [element("", words + inFormat(value, form))] : [];
    });
  const heading = element("font-weight: 700", `${plot.x.name}: ${placeInWords(plot, place)}`);
  return element("color: #1a1f2e", heading, ...said);
}

function legendOf(plot, lines, { colours, text }) {
  const item = (words, colour, stroke) =>
    element(
      "display: flex; align-items: center; gap: 5px",
      element(`width: 16px; flex: none; border-top: 3px ${stroke} ${colour}`),
      words,
    );
  const items = plot.series.map(({ name }, n) => item(name, colours[n % colours.length], "solid"));
  if (lines.some(({ isPinned }) => isPinned)) items.push(item("pinned", text, "dotted"));
  if (plot.thinned) items.push(`thinned from ${plot.thinned.toLocaleString("en")} points`);
  const style = "display: flex; flex-wrap: wrap; gap: 0 12px; justify-content: flex-end";
  return element(`${style}; font-size: 12px; color: ${text}; overflow-wrap: anywhere`, ...items);
}

/** `show` draws in `holder`. If only numbers have changed since it last did, it sends just those. */
export function createChart(holder) {
  const { Bokeh } = globalThis;
  const make = (type, attributes = {}) => new Bokeh.Models[type](attributes);
  let [latest, built] = [null, null];

  function axisOf(type, theme, say, more) {
    const axis = make(type, {
      axis_line_color: null,
      major_tick_line_color: null,
      minor_tick_line_color: null,
      major_label_text_color: theme.text,
      axis_label_text_color: theme.text,
      axis_label_text_font_style: "normal",
      axis_label_text_font_size: "12px",
      ...more,
    });
    axis.formatter.doFormat = (ticks) => ticks.map(say);
    return axis;
  }

  /** The axis along the foot. Of many words, as many are named as there is room for. */
  function footOf(plot, theme) {
    const label = { axis_label: make("PlainText", { text: plot.x.name }) };
    if (plot.scale === "date") return axisOf("DatetimeAxis", theme, dateTick, label);
    const isText = plot.scale === "text";
    const say = (tick) => (isText ? placeInWords(latest, tick) : inFormat(tick, plot.x.form, true));
    const axis = axisOf("LinearAxis", theme, say, label);
    const { ticker } = axis;
    const usual = ticker.get_ticks_no_defaults.bind(ticker);
    ticker.get_ticks_no_defaults = (...span) => {
      if (!isText) {
        const { major } = usual(...span);
        const isWhole = latest.x.values.every((x) => x === null || Number.isInteger(x));
        return { major: isWhole ? major.filter(Number.isInteger) : major, minor: [] };
      }
      const longest = latest.words.reduce((most, word) => Math.max(most, word.length), 0);
      const room = Math.max(1, (holder.clientWidth - 70) / ((longest + 1) * CHARACTER));
      const stride = Math.ceil(latest.words.length / room);
      return { major: latest.x.values.filter((place) => place % stride === 0), minor: [] };
    };
    return axis;
  }

  function build(plot, lines, theme) {
    const standsOnZero = ["bar", "area"].includes(plot.kind);
    const figure = make("Plot", {
      sizing_mode: "stretch_both",
      toolbar_location: null,
      background_fill_color: null,
      border_fill_color: null,
      outline_line_color: null,
      min_border_right: 18,
      x_range: make("DataRange1d", { range_padding: plot.kind === "line" ? 0.02 : 0.05 }),
      y_range: make("DataRange1d", { range_padding: standsOnZero ? 0.05 : 0.1 }),
    });
    const forms = new Set(plot.series.map(({ form }) => JSON.stringify(form)));
    const plain = { before: "", after: "", useGrouping: true, decimals: null };
    const form = forms.size === 1 ? plot.series[0].form : plain;
    const side = axisOf("LinearAxis", theme, (tick) => inFormat(tick, form, true));
    side.ticker.desired_num_ticks = 4;
    figure.add_layout(footOf(plot, theme), "below");
    figure.add_layout(side, "left");
    figure.add_layout(make("Grid", { dimension: 1, axis: side, grid_line_color: theme.lines }));

    function add(glyph, data) {
      const source = make("ColumnDataSource", { data });
      return [source, figure.add_glyph(glyph, source)];
    }

    const marks = [];
    const setters = lines.map(({ index, isPinned, data }, n) => {
      const colour = theme.colours[index % theme.colours.length];
      const patch = { ...FIELDS, fill_alpha: 0.25, fill_color: colour, line_color: null };
      const hasGround = plot.kind === "area" && !isPinned;
      const [under] = hasGround ? add(make("Patch", patch), ground(data)) : [];
      const [source, mark] = add(glyphOf(make, plot.kind, colour, isPinned, theme.text), data);
      if (!isPinned || plot.kind !== "bar") marks.push(mark);
      return (fresh) => {
        source.data = fresh[n].data;
        if (under) under.data = ground(fresh[n].data);
      };
    });

    // One unseen line stands for all the lines, so that there is one tip for them all.
    const isJoined = ["line", "area"].includes(plot.kind);
    if (isJoined) {
      const [source, mark] = add(make("Line", { ...FIELDS, line_alpha: 0 }), skyline(lines));
      setters.push((fresh) => (source.data = skyline(fresh)));
      marks.splice(0, marks.length, mark);
    }
    const tooltips = ({ data }, { index }) =>
      tipOf(latest, built.lines, data.x[index], isJoined ? null : { data, index });
    const mode = isJoined ? "vline" : "mouse";
    figure.add_tools(make("HoverTool", { renderers: marks, tooltips, mode }));

    const canvas = element("position: absolute; inset: 0");
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", plot.title);
    const room = element("position: relative; flex: 1; min-height: 0", canvas);
    const all = "display: flex; flex-direction: column; height: 100%";
    holder.replaceChildren(element(all, legendOf(plot, lines, theme), room));
    const page = new (Bokeh.require("document").Document)({ roots: [figure] });
    return { setters, page, views: Bokeh.embed.add_document_standalone(page, canvas) };
  }

  function remove() {
    const { page, views } = built ?? {};
    built = null;
    views?.then(() => {
      page.clear();
      Bokeh.documents.splice(Bokeh.documents.indexOf(page), 1);
    });
  }

  function show(plot, { pinned = null, theme = "light" } = {}) {
    const lines = linesOf((latest = plot), pinned);
    const looks = lines.map(({ name, form, isPinned }) => [name, form, isPinned]);
    const { kind, scale, thinned, words, x } = plot;
    const shape = JSON.stringify([kind, scale, thinned, x.name, x.form, words, looks, theme]);
    if (shape === built?.shape) built.setters.forEach((set) => set(lines));
    else {
      remove();
      built = { ...build(plot, lines, THEMES[theme]), shape };
    }
    built.lines = lines;
  }

  return { show, remove };
}
