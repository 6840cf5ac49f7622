// A history's timeline. Only the order of events matters, so time stretches until each label fits.

/**
 * @typedef {object} Operation
 * @property {Shape} shape
 * @property {string} label
 * @property {number} y
 * @property {number} left
 * @property {number} [right] absent if its result is unknown
 * @property {Effect} [effect]
 */
/** @typedef {Point & {place: string, remark: string}} Effect */

const TIMELINE = { lane: 38, bar: 22, top: 10, gap: 9, widestGap: 48, padding: 7, label: 44 };

/** @param {Operation} operation */
function labelEnd(operation) {
  return operation.left + widthOf(operation.label) + 2 * TIMELINE.padding + 4;
}

/** @param {Shape[]} shapes */
function layOutHistory(shapes) {
  /** @type {Map<number, Operation>} */
  const operations = new Map();
  /** @type {Effect[]} */
  const effects = [];
  const gap = Math.max(TIMELINE.gap, Math.min(TIMELINE.widestGap, 700 / shapes.length));
  let x = 16 - gap;
  for (const shape of shapes) {
    const operation = operations.get(shape.link);
    if (shape.kind === "begin") {
      const y = TIMELINE.top + (shape.lane + 0.5) * TIMELINE.lane;
      x += gap;
      operations.set(shape.link, {
        shape,
        label: shortened(shape.text, TIMELINE.label),
        y,
        left: x,
      });
    } else if (operation && shape.kind === "mark") {
      const [place = "", ...remarks] = shape.text.split("\n");
      x += gap + 4;
      operation.effect = {
        x,
        y: operation.y - TIMELINE.bar / 2 - 2,
        place,
        remark: remarks.join("\n"),
      };
      effects.push(operation.effect);
    } else if (operation && shape.kind === "end") {
      x = operation.right = Math.max(x + gap, labelEnd(operation));
    }
  }
  const all = [...operations.values()];
  return { operations: all, effects, width: largest(all.map(labelEnd), x) + 24 };
}

/**
 * @param {Operation} operation
 * @param {number} width
 */
function drawOperation(operation, width) {
  const { shape, left, y, effect } = operation;
  const known = operation.right !== undefined;
  const right = operation.right ?? labelEnd(operation);
  const remarks = [
    shape.text,
    !known && "result unknown",
    effect?.remark,
    shape.tone === "bad" && "cannot come next",
  ];
  return svg(
    "g",
    { class: `operation ${shape.tone} ${known ? "" : "unknown"}` },
    svg("title", {}, remarks.filter(Boolean).join("\n")),
    !known && svg("line", { x1: right, x2: width, y1: y, y2: y }),
    svg("rect", {
      x: left,
      y: y - TIMELINE.bar / 2,
      width: right - left,
      height: TIMELINE.bar,
      rx: 4,
    }),
    svg("text", { x: left + TIMELINE.padding, y: y + 1 }, operation.label),
  );
}

/** @param {Effect} effect */
function drawEffect({ x, y, place, remark }) {
  const width = 7 + 5.5 * place.length;
  return svg(
    "g",
    { class: "effect" },
    svg("title", {}, `number ${place} of the order\n${remark}`.trim()),
    svg("rect", { x: x - width / 2, y: y - 6, width, height: 12, rx: 6 }),
    svg("text", { x, y, class: "middle" }, place),
  );
}

/**
 * @param {string} tone
 * @param {Point[]} points
 */
function drawOrder(tone, points) {
  return svg("polyline", {
    class: `order ${tone}`,
    points: points.map(({ x, y }) => `${x},${y}`).join(" "),
  });
}

/** @param {Shape[]} shapes */
function drawHistory(shapes) {
  const names = laneNames(shapes).map((name) => shortened(name, 24));
  const { operations, effects, width } = layOutHistory(shapes);
  const height = 2 * TIMELINE.top + names.length * TIMELINE.lane;
  const blocked = operations.find(({ shape }) => shape.tone === "bad");
  const last = effects.at(-1);
  const nameWidth = largest(names.map(widthOf), 0);
  const column = svg(
    "svg",
    { class: "names", width: nameWidth + 24, height },
    names.map((name, lane) =>
      svg("text", { x: 12, y: TIMELINE.top + (lane + 0.5) * TIMELINE.lane, class: "quiet" }, name),
    ),
  );
  const timeline = svg(
    "svg",
    { width, height },
    drawOrder("good", effects),
    blocked &&
      last &&
      drawOrder("bad", [last, { x: Math.max(last.x, blocked.left) + TIMELINE.gap, y: blocked.y }]),
    operations.map((operation) => drawOperation(operation, width)),
    effects.map(drawEffect),
  );
  const frame = html("div", "frame history", html("div", "", nameWidth > 0 && column, timeline));
  if (blocked) {
    whenShown(frame, () => {
      const seen = frame.clientWidth - nameWidth;
      const left = Math.min((blocked.right ?? 0) - 0.75 * seen, blocked.left - 40);
      frame.scrollTo(left, blocked.y - frame.clientHeight / 2);
    });
  }
  /** @type {Record<string, string>} */
  const meanings = blocked
    ? { good: "in the longest valid order", bad: "cannot come next", faint: "not placed" }
    : { good: "in a valid order", faint: "not placed" };
  const dashed =
    operations.some(({ right }) => right === undefined) && html("i", "", "dashed: result unknown");
  return [legend(meanings, dashed), frame];
}
