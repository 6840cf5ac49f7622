// A history's timeline. Only the order of events matters, so time stretches until each label fits.

/**
 * @typedef {object} Operation
 * @property {Shape} shape
 * @property {string} label
 * @property {number} row
 * @property {number} left
 * @property {number} [right] absent if its result is unknown
 * @property {Effect} [effect]
 */
/** @typedef {Point & {place: string, remark: string}} Effect */

const TIMELINE = {
  lane: 38,
  bar: 22,
  top: 10,
  gap: 9,
  widestGap: 48,
  padding: 7,
  label: 44,
  named: 10,
  trail: 30,
};

/** @param {Operation} operation */
function labelEnd(operation) {
  return operation.left + widthOf(operation.label) + 2 * TIMELINE.padding + 4;
}

/** @param {number} row */
function rowMiddle(row) {
  return TIMELINE.top + (row + 0.5) * TIMELINE.lane;
}

/**
 * With many clients, a row for each would be mostly empty, so an operation takes the first free one.
 * @param {Operation[]} operations from left to right
 */
function packRows(operations) {
  /** @type {number[]} */
  const ends = [];
  for (const operation of operations) {
    const free = ends.findIndex((end) => end < operation.left);
    operation.row = free < 0 ? ends.length : free;
    ends[operation.row] = operation.right ?? labelEnd(operation) + TIMELINE.trail;
  }
}

/**
 * @param {Shape[]} shapes
 * @param {boolean} packed
 */
function layOutHistory(shapes, packed) {
  /** @type {Map<number, Operation>} */
  const operations = new Map();
  /** @type {[Effect, Operation][]} */
  const order = [];
  const gap = Math.max(TIMELINE.gap, Math.min(TIMELINE.widestGap, 700 / shapes.length));
  let x = 16 - gap;
  for (const shape of shapes) {
    const operation = operations.get(shape.link);
    if (shape.kind === "begin") {
      x += gap;
      operations.set(shape.link, {
        shape,
        label: shortened(shape.text, TIMELINE.label),
        row: shape.lane,
        left: x,
      });
    } else if (operation && shape.kind === "mark") {
      const [place = "", ...remarks] = shape.text.split("\n");
      x += gap + 4;
      operation.effect = {
        x,
        y: 0,
        place,
        remark: remarks.join("\n"),
      };
      order.push([operation.effect, operation]);
    } else if (operation && shape.kind === "end") {
      x = operation.right = Math.max(x + gap, labelEnd(operation));
    }
  }
  const all = [...operations.values()];
  if (packed) packRows(all);
  const effects = order.map(([effect, { row }]) => ({
    ...effect,
    y: rowMiddle(row) - TIMELINE.bar / 2 - 2,
  }));
  return { operations: all, effects, width: Math.max(largest(all, labelEnd), x) + TIMELINE.trail };
}

/**
 * @param {Operation} operation
 * @param {string | undefined} client
 * @param {number} trailEnd of the dashes after an unknown result
 */
function drawOperation(operation, client, trailEnd) {
  const { shape, left, row, effect } = operation;
  const y = rowMiddle(row);
  const known = operation.right !== undefined;
  const right = operation.right ?? labelEnd(operation);
  const remarks = [
    client,
    shape.text,
    !known && "result unknown",
    effect?.remark,
    shape.tone === "bad" && "cannot come next",
  ];
  return svg(
    "g",
    { class: `operation ${shape.tone} ${known ? "" : "unknown"}` },
    svg("title", {}, remarks.filter(Boolean).join("\n")),
    !known && svg("line", { x1: right, x2: trailEnd, y1: y, y2: y }),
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

/**
 * Slides the label of a long operation along it, to stay in view.
 * @param {HTMLElement} frame
 * @param {Operation[]} operations
 */
function followScrolling(frame, operations) {
  frame.addEventListener("scroll", () => {
    const labels = frame.querySelectorAll(".operation > text");
    operations.forEach((operation, index) => {
      const room = (operation.right ?? 0) - labelEnd(operation);
      const shift = Math.max(0, Math.min(frame.scrollLeft - operation.left, room));
      labels[index]?.setAttribute("dx", `${shift}`);
    });
  });
}

/** @param {Shape[]} shapes */
function drawHistory(shapes) {
  const clients = laneNames(shapes);
  const packed = clients.length > TIMELINE.named;
  const names = packed ? [] : clients.map((name) => shortened(name, 24));
  const { operations, effects, width } = layOutHistory(shapes, packed);
  const height = rowMiddle(largest(operations, ({ row }) => row) + 0.5) + TIMELINE.top;
  const blocked = operations.find(({ shape }) => shape.tone === "bad");
  const last = effects.at(-1);
  const nameWidth = largest(names, widthOf);
  const column = svg(
    "svg",
    { class: "names", width: nameWidth + 24, height },
    names.map((name, lane) => svg("text", { x: 12, y: rowMiddle(lane), class: "quiet" }, name)),
  );
  const timeline = svg(
    "svg",
    { width, height },
    drawOrder("good", effects),
    blocked &&
      last &&
      drawOrder("bad", [
        last,
        { x: Math.max(last.x, blocked.left) + TIMELINE.gap, y: rowMiddle(blocked.row) },
      ]),
    operations.map((operation) =>
      drawOperation(
        operation,
        clients[operation.shape.lane],
        packed ? labelEnd(operation) + TIMELINE.trail : width,
      ),
    ),
    effects.map(drawEffect),
  );
  const frame = html("div", "frame history", html("div", "", nameWidth > 0 && column, timeline));
  followScrolling(frame, operations);
  if (blocked) {
    whenShown(frame, () => {
      const seen = frame.clientWidth - nameWidth;
      const left = Math.min((blocked.right ?? 0) - 0.75 * seen, blocked.left - 40);
      frame.scrollTo(left, rowMiddle(blocked.row) - frame.clientHeight / 2);
    });
  }
  /** @type {Record<string, string>} */
  const meanings = blocked
    ? { good: "in the longest valid order", bad: "cannot come next", faint: "not placed" }
    : { good: "in a valid order", faint: "not placed" };
  const dashed =
    operations.some(({ right }) => right === undefined) && html("i", "", "dashed: result unknown");
  const hint = packed && html("i", "", "clients share rows; hover to see which");
  return [legend(meanings, dashed, hint), frame];
}
