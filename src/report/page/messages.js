// A simulation: a strip of its faults in true time, above a diagram with a row for each event.

/** @typedef {{shape: Shape, y: number}} Row */
/** @typedef {{shape: Shape, from: Row, to?: Row}} Span */
/** @typedef {{from: Row, to: Row}} Arrow */

const SEQUENCE = {
  row: 17,
  top: 12,
  left: 92,
  lanes: 440,
  widest: 96,
  narrowest: 26,
  wording: 110,
};

/** @param {Shape} shape */
function isMessage({ kind }) {
  return kind === "send" || kind === "receive";
}

/** @param {Shape} shape */
function toneOf({ tone, other }) {
  return tone === "side" ? `side-${other % 4}` : tone;
}

/**
 * A shape with no text shares the row of the one before it.
 * @param {Shape[]} shapes
 */
function layOutMessages(shapes) {
  /** @type {{rows: Row[], spans: Span[], arrows: Arrow[]}} */
  const { rows, spans, arrows } = { rows: [], spans: [], arrows: [] };
  /** @type {Map<number, Span>} */
  const open = new Map();
  /** @type {Map<number, Row>} */
  const sent = new Map();
  for (const shape of shapes) {
    if (shape.kind === "lane" || shape.kind === "caption") continue;
    if (shape.text) rows.push({ shape, y: SEQUENCE.top + rows.length * SEQUENCE.row });
    const row = rows.at(-1);
    if (!row) continue;
    const from = sent.get(shape.link);
    if (shape.kind === "send") sent.set(shape.link, row);
    if (shape.kind === "receive" && from) arrows.push({ from, to: row });
    if (shape.kind === "mark" || isMessage(shape)) continue;
    const cleared = shape.kind === "clear" ? [...open.values()] : [];
    for (const span of cleared.length ? cleared : [open.get(shape.link)]) {
      if (!span || span.shape.tone !== shape.tone) continue;
      span.to = row;
      open.delete(span.shape.link);
    }
    if (shape.kind !== "begin") continue;
    const span = { shape, from: row };
    spans.push(span);
    open.set(shape.link, span);
  }
  return { rows, spans, arrows };
}

/**
 * @param {Span} span
 * @param {(lane: number) => number} xOf
 * @param {number} bottom
 */
function drawFaultSpan({ shape, from, to }, xOf, bottom) {
  const spacing = xOf(1) - xOf(0);
  const toward = Math.sign(shape.other - shape.lane);
  const width = { side: spacing - 6, cut: 4 }[shape.tone] ?? 9;
  const x =
    xOf(shape.lane) +
    (shape.tone === "cut" ? toward * (8 + 5 * Math.min(Math.abs(shape.other - shape.lane), 4)) : 0);
  const box = { x: x - width / 2, y: from.y, width, height: (to?.y ?? bottom) - from.y, rx: 3 };
  return svg("rect", { class: `span ${toneOf(shape)}`, ...box }, svg("title", {}, from.shape.text));
}

/**
 * A message that is missed ends in a cross, short of its node. One to the sender itself bows out.
 * @param {Arrow} arrow
 * @param {(lane: number) => number} xOf
 */
function drawMessageArrow({ from, to }, xOf) {
  const missed = to.shape.tone === "bad";
  const tail = { x: xOf(from.shape.lane), y: from.y };
  const tip = {
    x: xOf(to.shape.lane) - Math.sign(to.shape.lane - from.shape.lane) * (missed ? 12 : 2),
    y: to.y,
  };
  const bow = from.shape.lane === to.shape.lane ? 26 : 0;
  const middle = { x: (tail.x + tip.x) / 2 - bow, y: (tail.y + tip.y) / 2 };
  return svg(
    "g",
    { class: `arrow ${to.shape.tone}` },
    svg("title", {}, `${from.shape.atMs} ms to ${to.shape.atMs} ms\n${from.shape.text}`),
    svg("path", {
      class: "shaft",
      d: `M${tail.x} ${tail.y}Q${middle.x} ${middle.y} ${tip.x} ${tip.y}`,
    }),
    missed
      ? svg("path", { class: "cross", d: `M${tip.x - 4} ${tip.y - 4}l8 8m0 -8l-8 8` })
      : arrowHead(middle, tip),
  );
}

/**
 * @param {Shape[]} shapes
 * @param {string[]} names
 */
function drawSequence(shapes, names) {
  const { rows, spans, arrows } = layOutMessages(shapes);
  const spacing = Math.max(
    SEQUENCE.narrowest,
    Math.min(SEQUENCE.widest, SEQUENCE.lanes / names.length),
  );
  const xOf = (/** @type {number} */ lane) => SEQUENCE.left + (lane + 0.5) * spacing;
  const wordingX = xOf(names.length - 0.5) + 12;
  const wordings = rows.map(({ shape }) => shortened(shape.text, SEQUENCE.wording));
  const width = wordingX + largest(wordings, widthOf) + 16;
  const height = SEQUENCE.top + rows.length * SEQUENCE.row;

  const events = rows.map(({ shape, y }, index) => {
    const isFault = shape.kind !== "mark" && !isMessage(shape);
    const tone =
      shape.kind === "end" || shape.kind === "clear"
        ? "good"
        : shape.tone === "side"
          ? "cut"
          : shape.tone;
    const hasDot = shape.lane >= 0 && shape.tone !== "side" && shape.kind !== "receive";
    return svg(
      "g",
      { class: `event ${tone} ${isFault ? "fault" : ""}` },
      wordings[index] !== shape.text && svg("title", {}, shape.text),
      svg("rect", { y: y - SEQUENCE.row / 2, width, height: SEQUENCE.row }),
      shape.atMs !== rows[index - 1]?.shape.atMs &&
        svg("text", { x: SEQUENCE.left - 8, y, class: "quiet last" }, `${shape.atMs} ms`),
      hasDot &&
        svg("circle", {
          cx: xOf(shape.lane),
          cy: y,
          r: shape.kind === "send" || tone === "faint" ? 2.2 : 4,
        }),
      svg("text", { x: wordingX, y, class: "wording" }, wordings[index]),
    );
  });
  const heading = names.map((name, lane) =>
    svg(
      "text",
      { x: xOf(lane), y: 14, class: "middle" },
      widthOf(name) < spacing - 4 ? name : `${lane}`,
    ),
  );
  const diagram = svg(
    "svg",
    { width, height },
    names.map((_, lane) =>
      svg("line", { class: "rule", x1: xOf(lane), x2: xOf(lane), y2: height }),
    ),
    spans.map((span) => drawFaultSpan(span, xOf, height)),
    events,
    arrows.map((arrow) => drawMessageArrow(arrow, xOf)),
  );
  return { rows, parts: [svg("svg", { class: "names", width, height: 28 }, heading), diagram] };
}

/**
 * @param {Shape[]} shapes
 * @param {string[]} names
 * @param {(atMs: number) => void} jump
 */
function drawOverview(shapes, names, jump) {
  const { rows, spans } = layOutMessages(shapes);
  const [left, right, lane] = [SEQUENCE.left, 1070, Math.max(2, Math.min(16, 160 / names.length))];
  const endMs = Math.max(rows.at(-1)?.shape.atMs ?? 0, 1);
  const xOf = (/** @type {number} */ atMs) => left + ((right - left) * atMs) / endMs;
  const yOf = (/** @type {number} */ index) => 8 + (index + 0.5) * lane;
  const bottom = yOf(names.length - 0.5);
  const strip = svg(
    "svg",
    { viewBox: `0 0 1090 ${bottom + 22}` },
    names.flatMap((name, index) => [
      lane > 11 && svg("text", { x: left - 8, y: yOf(index), class: "quiet last" }, name),
      svg("line", { class: "rule", x1: left, x2: right, y1: yOf(index), y2: yOf(index) }),
    ]),
    spans.map(({ shape, from, to }) => {
      const height = lane * ({ side: 0.9, cut: 0.25 }[shape.tone] ?? 0.55);
      const x = xOf(from.shape.atMs);
      const box = {
        x,
        y: yOf(shape.lane) - height / 2,
        width: Math.max(xOf(to?.shape.atMs ?? endMs) - x, 3),
        height,
      };
      return svg(
        "rect",
        { class: `span ${toneOf(shape)}`, ...box },
        svg("title", {}, from.shape.text),
      );
    }),
    rows
      .filter(({ shape }) => shape.kind === "mark" && shape.tone !== "faint" && shape.lane >= 0)
      .map(({ shape }) => {
        const [x, y] = [xOf(shape.atMs), yOf(shape.lane)];
        return svg("line", {
          class: `tick ${shape.tone}`,
          x1: x,
          x2: x,
          y1: y - lane / 3,
          y2: y + lane / 3,
        });
      }),
    svg("text", { x: left, y: bottom + 11, class: "quiet" }, "0 ms"),
    svg("text", { x: right, y: bottom + 11, class: "quiet last" }, `${endMs} ms`),
  );
  const frame = html("div", "frame overview", strip);
  frame.title = "Click to go to that time";
  frame.addEventListener("click", (click) => {
    const box = strip.getBoundingClientRect();
    jump(((((click.clientX - box.left) / box.width) * 1090 - left) / (right - left)) * endMs);
  });
  return frame;
}

/** @param {Shape[]} shapes */
function drawMessages(shapes) {
  const names = laneNames(shapes);
  const frame = html("div", "frame messages");
  const [messages, routine] = [html("input", ""), html("input", "")];
  /** @type {Row[]} */
  let rows = [];
  const redraw = () => {
    const wanted = (/** @type {Shape} */ shape) =>
      isMessage(shape) ? messages.checked : shape.tone !== "faint" || routine.checked;
    const drawn = drawSequence(shapes.filter(wanted), names);
    rows = drawn.rows;
    frame.replaceChildren(...drawn.parts);
    frame.scrollTop = frame.scrollHeight;
  };
  for (const box of [messages, routine]) {
    box.type = "checkbox";
    box.addEventListener("change", redraw);
  }
  messages.checked = true;
  routine.checked = shapes.length < 100;
  redraw();
  whenShown(frame, () => frame.scrollTo(0, frame.scrollHeight));
  const overview = drawOverview(shapes, names, (atMs) => {
    frame.scrollTop = (rows.find(({ shape }) => shape.atMs >= atMs)?.y ?? frame.scrollHeight) - 60;
  });
  const meanings = {
    bad: "down",
    paused: "suspended",
    cut: "link severed",
    "side-0": "one side of a partition",
    "side-1": "another",
  };
  const tones = new Set(shapes.filter(({ kind }) => kind === "begin").map(toneOf));
  const present = Object.fromEntries(Object.entries(meanings).filter(([tone]) => tones.has(tone)));
  return [
    legend(
      present,
      html("label", "", messages, "messages"),
      html("label", "", routine, "timers and disk"),
    ),
    overview,
    frame,
  ];
}
