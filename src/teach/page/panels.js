// The source, the board and the search tree. Each is built once, and then shows the replay's state.
/* exported SourceView, BoardView, TreeView */

class SourceView {
  panel = byId("source", HTMLDivElement);
  /** @type {Map<number | null, HTMLElement>} */
  spans = new Map();

  /**
   * @param {Replay} replay
   * @param {(statement: number | null) => void} point Hears what is pointed at.
   */
  constructor(replay, point) {
    this.replay = replay;
    const { sources } = replay.dance;
    const text = sources.flatMap(({ parts }) => parts.map(([part]) => part)).join("");
    this.panel.classList.toggle("short", text.length < 120);
    for (const { name, parts } of sources) {
      if (sources.length > 1) this.panel.appendChild(document.createElement("h3")).append(name);
      const listing = this.panel.appendChild(document.createElement("pre"));
      for (const [text, statement] of parts) {
        const span = listing.appendChild(document.createElement("span"));
        span.append(text);
        if (statement === null) continue;
        Object.assign(span, { className: "statement", tabIndex: 0 });
        span.onpointerenter = span.onfocus = () => point(statement);
        span.onpointerleave = span.onblur = () => point(null);
        this.spans.set(statement, span);
      }
    }
  }

  /** Underlines the statement that made the present step's item or option. */
  show() {
    const { dance, step } = this.replay;
    const subject = step.item !== null ? dance.items[step.item] : dance.options[step.option ?? -1];
    const span = this.spans.get(subject?.statement ?? null);
    this.mark("active", span);
    if (span && !this.panel.matches(":hover")) reveal(this.panel, span, 24);
  }

  /**
   * Gives a class to one statement, or to none.
   * @param {string} name
   * @param {HTMLElement | undefined} span
   */
  mark(name, span) {
    this.panel.querySelector(`.${name}`)?.classList.remove(name);
    span?.classList.add(name);
  }
}

class BoardView {
  /** @type {{group: SVGElement, label: SVGElement, text: string, size: number, width: number}[]} */
  cells = [];
  /** Each figure's edges, with the one or two cells that each bounds. */
  outlines = /** @type {{path: SVGElement, edges: Map<string, number[]>}[]} */ ([]);
  /** The hue of each text, in the order first seen, so that a tile keeps its colour. */
  hues = /** @type {Map<string, number>} */ (new Map());

  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    for (const figure of replay.dance.figures) this.add(figure);
    for (const [, text] of replay.dance.options.flatMap((option) => option.marks)) {
      if (!this.hues.has(text)) this.hues.set(text, (160 + 137.5 * this.hues.size) % 360);
    }
  }

  /** @param {Figure} figure */
  add({ cells, captions }) {
    const picture = svg(byId("board", HTMLDivElement), "svg");
    /** @type {Map<string, number[]>} */
    const edges = new Map();
    for (const { corners, text } of cells) {
      const group = svg(picture, "g");
      svg(group, "polygon", { points: corners.join(" ") });
      const [x, y] = [0, 1].map((k) => corners.reduce((sum, at) => sum + at[k], 0) / corners.length);
      corners.forEach((from, k) => {
        const ends = [from, corners[(k + 1) % corners.length]];
        const edge = `M${ends.map((end) => end.map((it) => it.toFixed(2))).sort().join("L")}`;
        edges.set(edge, [...(edges.get(edge) ?? []), this.cells.length]);
      });
      const size = corners.length === 3 ? 0.35 : 0.6;
      const width = 2 * (x - Math.min(...corners.map(([left]) => left)));
      this.cells.push({ group, label: svg(group, "text", { x, y }), text, size, width });
    }
    for (const [[x, y], text, anchor] of captions) {
      const style = `text-anchor: ${anchor}; font-size: 0.42px`;
      svg(picture, "text", { x, y, class: "caption", style }, text);
    }
    this.outlines.push({ path: svg(picture, "path", { class: "outline" }), edges });
    const box = picture.getBBox();
    const [width, height] = [box.width + 0.3, box.height + 0.3];
    picture.setAttribute("viewBox", `${box.x - 0.15} ${box.y - 0.15} ${width} ${height}`);
    picture.setAttribute("width", `${2 * width}em`);
  }

  show() {
    /** @type {Map<number, {option: number, text: string}>} */
    const marks = new Map();
    for (const option of this.replay.chosen) {
      for (const [cell, text] of this.replay.dance.options[option].marks) marks.set(cell, { option, text });
    }
    this.cells.forEach((cell, index) => {
      const mark = marks.get(index);
      const text = mark?.text ?? cell.text;
      cell.group.classList.toggle("filled", mark !== undefined);
      cell.group.style.setProperty("--hue", `${this.hues.get(text) ?? 0}`);
      cell.label.textContent = text;
      cell.label.style.fontSize = `${cell.size * Math.min(1, (2.4 * cell.width) / text.length)}px`;
    });
    // An outline goes round the cells of each chosen option.
    for (const { path, edges } of this.outlines) {
      const borders = [...edges].filter(([, [a, b]]) => marks.get(a)?.option !== marks.get(b)?.option);
      path.setAttribute("d", borders.map(([edge]) => edge).join(""));
    }
  }
}

/** The tree's measures, in its own units. */
const TREE = { box: 22, dot: 10, character: 7.3, longest: 22, widest: 520, deepest: 11 };

/** A small tree has a label in each node. A large one has dots, and labels along its path. */
class TreeView {
  panel = byId("tree", HTMLDivElement);

  /**
   * @param {Replay} replay
   * @param {(step: number) => void} go Hears of a click on a branch.
   */
  constructor(replay, go) {
    this.replay = replay;
    const { tree } = replay.dance;
    // A first child lies under its parent, so that no branch moves as the tree grows.
    /** @type {Point[]} */
    const grid = [];
    let [columns, levels] = [1, 1];
    tree.forEach(({ parent }, index) => {
      if (parent !== null && parent !== index - 1) columns++;
      grid.push([columns - 1, parent === null ? 0 : grid[parent][1] + 1]);
      levels = Math.max(levels, grid[index][1] + 1);
    });
    const labels = tree.map(({ label }) => shortened(label, TREE.longest));
    const widths = labels.map((label) => label.length * TREE.character + 14);
    const widest = widths.reduce((most, width) => Math.max(most, width), 50) + 8;
    const dotted = columns * widest > TREE.widest || levels > TREE.deepest;
    const [pitch, level, tall] = dotted ? [15, 36, TREE.dot] : [widest, 72, TREE.box];
    const places = grid.map(([column, depth]) => [(column + 0.5) * pitch + 8, depth * level + 20]);

    const width = columns * pitch + (dotted ? widest + 24 : 24);
    const picture = svg(this.panel, "svg", { viewBox: `0 0 ${width} ${levels * level + 20}` });
    picture.classList.toggle("dotted", dotted);
    picture.style.width = `clamp(${width / (dotted ? 15 : 18)}rem, 100%, ${width / 13}rem)`;
    this.groups = tree.map((branch, index) => {
      const [x, y] = places[index];
      const group = svg(picture, "g", { class: branch.kind });
      group.onclick = () => go(branch.reached);
      svg(group, "title", {}, branch.label);
      if (branch.parent !== null) {
        const [fromX, fromY] = places[branch.parent];
        const turn = fromX === x ? "" : `V${y - tall / 2 - 10}H${x - 6}q6 0 6 6`;
        svg(group, "path", { d: `M${fromX} ${fromY + tall / 2}${turn}V${y - tall / 2}` });
      }
      const wide = dotted ? tall : widths[index];
      svg(group, "rect", { x: x - wide / 2, y: y - tall / 2, width: wide, height: tall, rx: tall / 2 });
      svg(group, "text", { x: dotted ? x + 11 : x, y, class: "label" }, labels[index]);
      if (dotted && branch.kind === "inner") return group;
      const room = Math.floor((pitch - 14) / TREE.character);
      const verdict = dotted ? branch.verdict[0] : shortened(branch.verdict, room);
      const beside = branch.kind === "inner" ? 7 : 0;
      svg(group, "text", { x: x + beside, y: y + tall / 2 + 11, class: "verdict" }, verdict);
      return group;
    });
  }

  show() {
    const { dance, position, step } = this.replay;
    const path = new Set(this.replay.path);
    dance.tree.forEach(({ reached, judged }, index) => {
      const { classList } = this.groups[index];
      classList.toggle("seen", reached <= position);
      classList.toggle("judged", judged <= position);
      classList.toggle("path", path.has(index));
      classList.toggle("current", index === step.branch);
    });
    const label = this.groups[step.branch].querySelector(".label");
    if (label) reveal(this.panel, label, 40);
  }
}
