// A state graph and its coverage. States go left to right by their distance from the start.

/** @typedef {Point & {state: State, label: string, half: number, column: number}} GraphNode */
/** @typedef {{from: GraphNode, to: GraphNode, transitions: Transition[]}} Edge */
/** @typedef {Point & {width: number, height: number}} Box by its centre */

const GRAPH = {
  row: 104,
  half: 20,
  label: 24,
  captioned: 20,
  mostCaptioned: 400,
  fitting: 1060,
  lines: 3,
};

/** @param {Graph} graph */
function columnsOf(graph) {
  /** @type {Map<string, string[]>} */
  const onward = new Map(graph.states.map(({ name }) => [name, []]));
  for (const { from, to } of graph.transitions) onward.get(from)?.push(to);
  /** @type {Map<string, number>} in the order of a breadth-first search, which keeps kin together */
  const columns = new Map();
  for (const root of [...graph.states.filter(({ kind }) => kind === "initial"), ...graph.states]) {
    if (columns.has(root.name)) continue;
    const queue = [root.name];
    columns.set(root.name, 0);
    for (const name of queue) {
      for (const next of onward.get(name) ?? []) {
        if (columns.has(next)) continue;
        columns.set(next, (columns.get(name) ?? 0) + 1);
        queue.push(next);
      }
    }
  }
  return columns;
}

/** @param {Graph} graph */
function layOutGraph(graph) {
  const states = new Map(graph.states.map((state) => [state.name, state]));
  /** @type {GraphNode[][]} */
  const columns = [];
  /** @type {Map<string, GraphNode>} */
  const nodes = new Map();
  for (const [name, column] of columnsOf(graph)) {
    const state = states.get(name);
    if (!state) continue;
    const label = shortened(name, GRAPH.label);
    const node = {
      state,
      label,
      column,
      half: Math.max(widthOf(label), widthOf(grouped(state.count))) / 2 + 13,
      x: 0,
      y: 0,
    };
    (columns[column] ??= []).push(node);
    nodes.set(name, node);
  }
  const halves = columns.map((column) => largest(column, ({ half }) => half));
  const spare = GRAPH.fitting - 2 * halves.reduce((sum, half) => sum + half, 0);
  const gap = Math.max(70, Math.min(190, spare / columns.length));
  const rowHeight = GRAPH.row * (graph.transitions.length > 2 * GRAPH.captioned ? 1.6 : 1);
  let x = 0;
  columns.forEach((column, index) => {
    const half = halves[index] ?? 0;
    column.forEach((node, row) =>
      Object.assign(node, { x: x + half, y: (row - (column.length - 1) / 2) * rowHeight }),
    );
    x += 2 * half + gap;
  });

  /** @type {Map<string, Edge>} */
  const edges = new Map();
  for (const transition of graph.transitions) {
    const [from, to] = [nodes.get(transition.from), nodes.get(transition.to)];
    const key = JSON.stringify([transition.from, transition.to]);
    if (from && to && !edges.has(key)) edges.set(key, { from, to, transitions: [] });
    edges.get(key)?.transitions.push(transition);
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}

/**
 * Where the way from a node's centre toward a point leaves its box.
 * @param {GraphNode} node
 * @param {Point} toward
 */
function rimOf(node, toward) {
  const [dx, dy] = [toward.x - node.x, toward.y - node.y];
  const scale = Math.min((node.half + 2) / Math.abs(dx), (GRAPH.half + 2) / Math.abs(dy));
  return { x: node.x + dx * scale, y: node.y + dy * scale };
}

/**
 * @param {[Point, Point, Point, Point]} curve
 * @param {number} t from 0 to 1
 */
function along([a, b, c, d], t) {
  const [wa, wb, wc, wd] = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  return {
    x: wa * a.x + wb * b.x + wc * c.x + wd * d.x,
    y: wa * a.y + wb * b.y + wc * c.y + wd * d.y,
  };
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return (
    2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height
  );
}

/** @param {GraphNode} node */
function boxOf({ x, y, half }) {
  return { x, y, width: 2 * half + 10, height: 2 * GRAPH.half + 10 };
}

/**
 * An edge bends to its left, so that its reverse runs apart from it, and as far as it takes to miss
 * the other states.
 * @param {Edge} edge
 * @param {GraphNode[]} obstacles
 * @returns {[Point, Point, Point, Point]}
 */
function curveOf({ from, to }, obstacles) {
  const at = (/** @type {number} */ dx, /** @type {number} */ dy) => ({
    x: from.x + dx,
    y: from.y - GRAPH.half - dy,
  });
  if (from === to) return [at(-9, 1), at(-24, 28), at(24, 28), at(9, 2)];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const others = obstacles.filter((node) => node !== from && node !== to).map(boxOf);
  const bent = (/** @type {number} */ bend) => {
    const [b, c] = [0.3, 0.7].map((t) => ({
      x: from.x + dx * t + (dy / length) * bend,
      y: from.y + dy * t - (dx / length) * bend,
    }));
    return /** @type {[Point, Point, Point, Point]} */ (
      b && c && [rimOf(from, b), b, c, rimOf(to, c)]
    );
  };
  const isClear = (/** @type {number} */ bend) =>
    Array.from({ length: 19 }, (_, i) => along(bent(bend), (i + 1) / 20)).every((point) =>
      others.every((box) => !overlap({ ...point, width: 12, height: 12 }, box)),
    );
  const least = 14 + length / 14;
  return bent([0, 25, 50, 80, 120, 170].map((more) => least + more).find(isClear) ?? least);
}

/** @param {Transition[]} transitions */
function coverageTone(transitions) {
  if (transitions.some(({ count }) => count)) return "plain";
  return transitions.every(({ disabled }) => disabled) ? "faint" : "bad";
}

/**
 * Names an edge's actions at the first place along it that is free, and takes that place.
 * @param {Edge} edge
 * @param {[Point, Point, Point, Point]} curve
 * @param {Box[]} taken
 */
function drawCaption({ from, to, transitions }, curve, taken) {
  const named = transitions.filter(({ action }) => action);
  const lines =
    named.length > GRAPH.lines
      ? [{ text: `${named.length} actions`, tone: coverageTone(named) }]
      : named.map((one) => ({
          text: shortened(one.action ?? "", GRAPH.label),
          tone: coverageTone([one]),
        }));
  const size = {
    width: largest(lines, ({ text }) => widthOf(text)),
    height: 13 * lines.length,
  };
  const places = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8].map((t) => ({ ...along(curve, t), ...size }));
  const middle = { ...along(curve, 0.5), ...size };
  const box =
    from === to
      ? { ...middle, y: middle.y - size.height / 2 - 2 }
      : (places.find((place) => !taken.some((other) => overlap(place, other))) ?? middle);
  taken.push(box);
  return lines.map(({ text, tone }, index) =>
    svg(
      "g",
      { class: `caption ${tone}` },
      svg(
        "text",
        { class: "middle", x: box.x, y: box.y + 13 * (index - (lines.length - 1) / 2) },
        text,
      ),
    ),
  );
}

/** @param {Transition} transition */
function nameTransition({ from, to, action }) {
  return `${from} → ${to}${action ? `: ${action}` : ""}`;
}

/** @param {GraphNode} node */
function drawState({ state, label, half, x, y }) {
  const rx = state.kind === "decision" || state.kind === "choice" ? 2 : GRAPH.half;
  const outline = (/** @type {number} */ inset) =>
    svg("rect", {
      x: x - half + inset,
      y: y - GRAPH.half + inset,
      width: 2 * (half - inset),
      height: 2 * (GRAPH.half - inset),
      rx: rx - inset,
    });
  return svg(
    "g",
    { class: `state ${state.kind} ${state.count ? "plain" : "bad"}` },
    svg("title", {}, `${state.name}\n${state.kind} state, ${counted(state.count, "visit")}`),
    state.kind === "final" && outline(-3),
    outline(0),
    svg("text", { x, y: y - 7, class: "middle" }, label),
    svg("text", { x, y: y + 8, class: "middle quiet" }, grouped(state.count)),
  );
}

/** @param {Graph} graph */
function drawGraph(graph) {
  const { nodes, edges } = layOutGraph(graph);
  const most = largest(graph.transitions, ({ count }) => count);
  const isCrowded = edges.length > GRAPH.captioned;
  const taken = nodes.map(boxOf);
  const reach = nodes.flatMap(({ x, y, half }) => [
    { x: x - half, y: y - GRAPH.half },
    { x: x + half, y: y + GRAPH.half },
  ]);
  const drawn = edges.map((edge) => {
    const curve = curveOf(edge, nodes.length <= 100 ? nodes : []);
    const count = largest(edge.transitions, (transition) => transition.count);
    const d = curve.map(({ x, y }, index) => `${"MC  "[index]}${x} ${y}`).join("");
    reach.push(...[0.25, 0.5, 0.75].map((t) => along(curve, t)));
    const line = svg(
      "g",
      { class: `edge ${coverageTone(edge.transitions)}` },
      svg(
        "title",
        {},
        edge.transitions
          .map((one) => `${nameTransition(one)}, ${counted(one.count, "time")}`)
          .join("\n"),
      ),
      svg("path", { class: "curve", d, "stroke-width": 1 + 2 * Math.sqrt(count / (most || 1)) }),
      arrowHead(curve[2], curve[3]),
    );
    const names = edges.length <= GRAPH.mostCaptioned ? drawCaption(edge, curve, taken) : [];
    return { edge, line, caption: svg("g", { class: isCrowded ? "shy" : "" }, names) };
  });
  const states = nodes.map((node) => {
    const element = drawState(node);
    const focus = (/** @type {boolean} */ on) => {
      for (const { edge, line, caption } of drawn) {
        const isOwn = edge.from === node || edge.to === node;
        line.classList.toggle("dimmed", on && !isOwn);
        caption.classList.toggle("dimmed", on && !isOwn);
        caption.classList.toggle("shy", isCrowded && !(on && isOwn));
      }
    };
    element.addEventListener("mouseenter", () => focus(true));
    element.addEventListener("mouseleave", () => focus(false));
    return element;
  });

  reach.push(
    ...taken.flatMap(({ x, y, width, height }) =>
      [-0.5, 0.5].map((side) => ({ x: x + side * width, y: y + side * height })),
    ),
  );
  const [left, top] = [largest(reach, ({ x }) => -x) + 16, largest(reach, ({ y }) => -y) + 16];
  const [width, height] = [
    left + largest(reach, ({ x }) => x) + 16,
    top + largest(reach, ({ y }) => y) + 16,
  ];
  const picture = svg(
    "svg",
    { width, height, viewBox: `${-left} ${-top} ${width} ${height}` },
    drawn.map(({ line }) => line),
    states,
    drawn.map(({ caption }) => caption),
  );
  picture.style.minWidth = `${0.6 * width}px`;
  const hint = isCrowded && html("i", "", "hover over a state or an arrow for its actions");
  return [
    legend({ plain: "covered", bad: "never reached", faint: "disabled" }, hint),
    html("div", "frame graph", picture),
  ];
}
