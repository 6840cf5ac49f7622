// A schedule: a column for each thread, and a box for each turn that it was given.

/** @param {Shape} shape */
function drawScheduleLine({ text, tone }) {
  const end = text.indexOf("  ");
  if (end < 0) return html("div", tone, text);
  return html("div", tone, html("span", "place", text.slice(0, end)), text.slice(end));
}

/** @param {Shape[]} shapes */
function drawSchedule(shapes) {
  const marks = shapes.filter(({ kind }) => kind === "mark");
  const threads = [...new Set(marks.map(({ lane }) => lane))].filter((lane) => lane >= 0);
  threads.sort((a, b) => a - b);

  /** @type {HTMLElement[]} */
  const turns = [];
  marks.forEach((mark, index) => {
    if (mark.lane !== marks[index - 1]?.lane) {
      const turn = html("div", "turn");
      turn.style.gridRow = `${turns.length + 2}`;
      turn.style.gridColumn = mark.lane < 0 ? "1 / -1" : `${threads.indexOf(mark.lane) + 1}`;
      turns.push(turn);
    }
    turns.at(-1)?.append(drawScheduleLine(mark));
  });

  const lanes = threads.flatMap((thread, column) => {
    const name = html("div", "name", `thread ${thread}`);
    const lifeline = html("div", "lifeline");
    name.style.gridColumn = lifeline.style.gridColumn = `${column + 1}`;
    lifeline.style.gridRow = `2 / span ${turns.length}`;
    return [name, lifeline];
  });
  const grid = html("div", "frame schedule", lanes, turns);
  grid.style.gridTemplateColumns = `repeat(${threads.length}, minmax(220px, 480px))`;
  return [legend({ plain: "runs", bad: "is preempted", paused: "waits or gives way" }), grid];
}
