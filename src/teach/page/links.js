// The matrix of linked nodes: a column for each item, and a row for each option. Only the part in
// view is drawn, on a canvas, so that a large problem moves as smoothly as a small one.
/* exported LinksView */

/** Names longer than this are shortened. */
const LONGEST_NAME = 22;
/** The width of a monospaced character, in ems. */
const CHARACTER = 0.61;
/** In a row or a column of fewer ems than this, names are left out. */
const LEGIBLE = 0.7;

class LinksView {
  panel = byId("links", HTMLDivElement);
  extent = byId("extent", HTMLDivElement);
  canvas = /** @type {HTMLCanvasElement} */ (this.extent.firstElementChild);
  pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  /** Whether to shrink the matrix until all of it shows. */
  fit = false;
  /** @type {Light} */
  light = { items: new Set(), options: new Set() };
  /** The step being animated, with each moving node's place in its order, from 0 to 1. */
  motion = { start: 0, time: 0, item: -1, order: /** @type {Map<number, number>} */ (new Map()) };
  /** The nodes that the present step unhooks or hooks back. */
  movedNow = /** @type {Set<number>} */ (new Set());
  frame = 0;
  /** In pixels: the text, the margins that hold the names, a cell, and a node's radius. */
  size = { font: 0, left: 0, top: 0, column: 1, row: 1, node: 1, upright: true };
  ink = { paper: "", ink: "", soft: "", faint: "", link: "", active: "", chosen: "", lit: "" };
  family = "";

  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    /** The first node of each option, and the end of the last. */
    this.starts = [0];
    for (const { nodes } of replay.dance.options) {
      this.starts.push(this.starts[this.starts.length - 1] + nodes.length);
    }
    this.panel.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.layOut()).observe(this.panel);
  }

  layOut() {
    const { items, options } = this.replay.dance;
    const style = getComputedStyle(this.panel);
    for (const name of /** @type {(keyof typeof this.ink)[]} */ (Object.keys(this.ink))) {
      this.ink[name] = style.getPropertyValue(`--${name}`);
    }
    this.family = style.getPropertyValue("--mono");
    const rem = parseFloat(style.fontSize);
    const { clientWidth: width, clientHeight: height } = this.panel;
    /** @param {string[]} names */
    const longest = (names) =>
      names.reduce((most, name) => Math.max(most, Math.min(name.length, LONGEST_NAME)), 1);
    const [name, label] = [longest(items.map((it) => it.name)), longest(options.map((it) => it.label))];
    /** @type {(room: number, count: number, least: number) => number} */
    const share = (room, count, least) =>
      Math.min(5 * rem, Math.max(room / (count + 0.4), this.fit ? 0 : least * rem));

    const font = rem * (items.length > 14 || options.length > 20 ? 0.72 : 1);
    const left = (label * CHARACTER + 2.4) * font;
    const column = share(width - left, items.length, 1.05);
    const upright = (name * CHARACTER + 0.5) * font < column;
    const names = column < LEGIBLE * font ? 0 : name * CHARACTER + 2;
    const top = (upright ? 5.6 : names + 2) * font;
    const row = share(height - top, options.length, 0.95);
    const node = Math.max(0.6, Math.min(0.22 * column, 0.34 * row));
    this.size = { font, left, top, column, row, node, upright };

    this.extent.style.width = `${Math.floor(left + (items.length + 0.4) * column)}px`;
    this.extent.style.height = `${Math.floor(top + (options.length + 0.4) * row)}px`;
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.draw();
  }

  /**
   * Shows the present state.
   * @param {Step | null} step The one step just taken or taken back, if that is all that changed.
   * @param {number} time How many milliseconds its nodes may take to move.
   */
  show(step, time) {
    const moved = step ? [...step.unhooked, ...step.rehooked] : [];
    const order = new Map(moved.map((node, index) => [node, index / moved.length]));
    const item = step?.kind.endsWith("cover") ? (step.item ?? -1) : -1;
    this.motion = { start: performance.now(), time, item, order };
    this.movedNow = new Set([...this.replay.step.unhooked, ...this.replay.step.rehooked]);
    this.follow();
    this.draw();
  }

  /** Scrolls to the item of the present step, and to an option that the step concerns. */
  follow() {
    const { step, nodes, lists, chosen } = this.replay;
    const listed = lists[step.item ?? -1]?.nodes.find((node) => nodes[node].hooked);
    const [moved = listed ?? -1] = this.movedNow;
    const option = step.option ?? nodes[moved]?.option ?? chosen.at(-1) ?? 0;
    const item = step.item ?? nodes[this.starts[option]]?.item ?? 0;
    const { left, top, column, row } = this.size;
    const { panel } = this;
    /** @type {(at: number, from: number, room: number) => number} */
    const holding = (at, from, room) => (at < from || at > from + room ? at - room / 2 : from);
    panel.scrollLeft = holding(item * column, panel.scrollLeft, panel.clientWidth - left - column);
    panel.scrollTop = holding(option * row, panel.scrollTop, panel.clientHeight - top - row);
  }

  /**
   * The item or the option whose name is under the pointer.
   * @param {MouseEvent} event
   * @returns {Item | Choice | undefined}
   */
  named({ offsetX, offsetY }) {
    const { left, top, column, row } = this.size;
    const { items, options } = this.replay.dance;
    if (offsetX > left && offsetY < top) {
      return items[Math.floor((offsetX + this.panel.scrollLeft - left) / column)];
    }
    if (offsetX < left && offsetY > top) {
      return options[Math.floor((offsetY + this.panel.scrollTop - top) / row)];
    }
    return undefined;
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  /** @param {number} item */
  x(item) {
    return this.size.left + (item + 0.5) * this.size.column - this.panel.scrollLeft;
  }

  /** @param {number} option */
  y(option) {
    return this.size.top + (option + 0.5) * this.size.row - this.panel.scrollTop;
  }

  /**
   * How far something is from its list: 0 when it is hooked, and 1 when it has left.
   * @param {boolean} hooked
   * @param {number | undefined} order Its place among the things that move, if it moves.
   */
  away(hooked, order) {
    const { start, time } = this.motion;
    const moving = order !== undefined && time > 0;
    const part = moving ? ((performance.now() - start) / time - 0.55 * order) / 0.45 : 1;
    const clamped = Math.min(1, Math.max(0, part));
    const eased = clamped * clamped * (3 - 2 * clamped);
    return hooked ? 1 - eased : eased;
  }

  /** @param {number} index */
  place(index) {
    const node = this.replay.nodes[index];
    const away = this.away(node.hooked, this.motion.order.get(index));
    const aside = Math.min(0.4 * this.size.column, 2 * this.size.node);
    return { ...node, away, x: this.x(node.item) + away * aside, y: this.y(node.option) };
  }

  draw() {
    const { pen, panel, size, replay } = this;
    const busy = performance.now() < this.motion.start + this.motion.time;
    /** @type {(from: number, room: number, pitch: number, count: number) => number[]} */
    const visible = (from, room, pitch, count) => {
      const first = Math.floor(from / pitch);
      const length = Math.min(count, Math.ceil((from + room) / pitch)) - first;
      return Array.from({ length }, (_, index) => first + index);
    };
    const { clientWidth: width, clientHeight: height } = panel;
    const items = visible(panel.scrollLeft, width, size.column, replay.lists.length);
    const options = visible(panel.scrollTop, height, size.row, this.starts.length - 1);
    const chosen = replay.chosen;

    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.band(0, 0, width, height, this.ink.paper);
    for (const option of options) this.shadeRow(option, width, chosen.includes(option));
    for (const item of items) this.shadeColumn(item, height);
    for (const item of items) this.drawList(item, height);
    for (const option of options) this.drawOption(option, chosen.includes(option));
    this.band(0, 0, size.left, height, this.ink.paper);
    for (const option of options) this.drawLabel(option, chosen.indexOf(option));
    this.band(0, 0, width, size.top, this.ink.paper);
    for (const item of items) this.shadeColumn(item, size.top);
    this.drawHeaders(items);
    this.band(0, 0, size.left, size.top, this.ink.paper);
    this.canvas.ariaBusy = `${busy}`;
    if (busy) this.redraw();
  }

  /** @type {(option: number, width: number, chosen: boolean) => void} */
  shadeRow(option, width, chosen) {
    const { row } = this.size;
    const top = this.y(option) - 0.46 * row;
    if (this.light.options.has(option)) this.band(0, top, width, 0.92 * row, this.ink.lit, 0.45);
    else if (chosen) this.band(0, top, width, 0.92 * row, this.ink.chosen, 0.12);
  }

  /** @type {(item: number, height: number) => void} */
  shadeColumn(item, height) {
    const { column } = this.size;
    const [left, width] = [this.x(item) - 0.46 * column, 0.92 * column];
    if (this.light.items.has(item)) this.band(left, 0, width, height, this.ink.lit);
    else if (this.replay.step.item === item) this.band(left, 0, width, height, this.ink.active, 0.13);
  }

  /**
   * The links of an item's list. A node that leaves pulls them aside until they let go and join
   * past it. It keeps its own two links, which is how it finds its way back.
   * @type {(item: number, height: number) => void}
   */
  drawList(item, height) {
    const { size, ink, replay } = this;
    const list = replay.lists[item];
    const x = this.x(item);
    /** @type {Point[]} */
    const chain = [[x, size.top - this.panel.scrollTop]];
    const moved = this.movedNow;
    const leaving = [];
    for (const index of list.nodes) {
      const { option, hooked } = replay.nodes[index];
      if (!hooked && !moved.has(index) && !this.motion.order.has(index)) continue;
      const y = this.y(option);
      if (y < 0) continue;
      const node = this.place(index);
      if (node.away < 0.7) chain.push([node.x, Math.min(y, 2 * height)]);
      else if (moved.has(index)) leaving.push({ node, above: chain.length - 1 });
      if (y > height && hooked) break;
    }
    const thickness = Math.max(0.4, size.node / 5);
    const colour = replay.step.item === item ? ink.active : list.covered ? ink.faint : ink.link;
    this.line(chain, colour, thickness);
    for (const { node, above } of leaving) {
      /** @type {Point[]} */
      const kept = [chain[above], [node.x, node.y], ...chain.slice(above + 1, above + 2)];
      this.line(kept, ink.active, 0.6 * thickness, [1.5 * thickness, 2 * thickness]);
    }
  }

  /** @type {(option: number, chosen: boolean) => void} */
  drawOption(option, chosen) {
    const { pen, size, ink } = this;
    const first = this.starts[option];
    const nodes = this.replay.dance.options[option].nodes.map((_, k) => this.place(first + k));
    const hidden = nodes.some((node) => node.away > 0.5);
    const across = nodes.map((node) => /** @type {Point} */ ([node.x, node.y]));
    if (chosen) this.line(across, ink.chosen, size.node / 2.5);
    else this.line(across, ink.faint, size.node / (hidden ? 14 : 7));

    nodes.forEach((node, k) => {
      const list = this.replay.lists[node.item];
      const solid = node.away < 0.5;
      const resting = solid && !hidden && !list.covered ? ink.link : ink.faint;
      const colour = chosen ? ink.chosen : this.movedNow.has(first + k) ? ink.active : resting;
      const radius = size.node * (node.colour ? 1.3 : 1) * (chosen ? 1 : 1 - 0.2 * node.away);
      pen.beginPath();
      pen.roundRect(node.x - radius, node.y - radius, 2 * radius, 2 * radius, radius * (chosen ? 0.2 : 1));
      this.paint(solid ? colour : ink.paper, colour, Math.max(0.4, size.node / 6));
      if (node.colour && radius > 3.5) {
        const style = { font: 1.5 * radius, room: 1.7 * radius, bold: true };
        this.text(node.colour, node.x, node.y, { ...style, colour: solid ? ink.paper : ink.soft });
      }
    });
  }

  /** @type {(option: number, level: number) => void} */
  drawLabel(option, level) {
    const { size, ink } = this;
    const chosen = level >= 0;
    this.shadeRow(option, size.left, chosen);
    if (size.row < LEGIBLE * size.font && !chosen) return;
    const nodes = this.replay.nodes.slice(this.starts[option], this.starts[option + 1]);
    const gone = nodes.some((node) => !node.hooked || this.replay.lists[node.item].covered);
    const colour = chosen ? ink.chosen : gone ? ink.faint : ink.ink;
    const label = `${chosen ? "▸" : ""}${shortened(this.replay.dance.options[option].label, LONGEST_NAME)}`;
    const bold = chosen || this.light.options.has(option);
    const style = { font: size.font, colour, bold, room: size.left - size.font };
    this.text(label, size.left - 0.6 * size.font, this.y(option), { ...style, align: "right" });
  }

  /**
   * A header shows the length of its list. It is square for a primary item, and round for a
   * secondary one. Covering an item lifts its header out of the row.
   * @param {number[]} items
   */
  drawHeaders(items) {
    const { pen, size, ink, replay } = this;
    const half = Math.min(0.44 * size.column, 1.05 * size.font);
    const base = size.top - half - 0.15 * size.font;
    const lift = size.upright ? 1.5 * size.font : 0.9 * size.font;
    const linked = items.filter((item) => replay.dance.items[item].primary && !replay.lists[item].covered);
    /** @type {Point[]} */
    const row = [[size.left, base], ...linked.map((item) => /** @type {Point} */ ([this.x(item), base]))];
    this.line(row, ink.link, Math.max(0.4, size.node / 5));

    for (const item of items) {
      const { name, primary } = replay.dance.items[item];
      const list = replay.lists[item];
      const away = this.away(!list.covered, this.motion.item === item ? 0 : undefined);
      const [x, y] = [this.x(item), base - away * (lift + (size.upright ? 0 : half / 3))];
      const active = replay.step.item === item;
      const colour = active ? ink.active : list.covered ? ink.faint : ink.link;
      this.line([[x, y], [x, size.top]], colour, Math.max(0.4, size.node / 5));
      pen.beginPath();
      pen.roundRect(x - half, y - half, 2 * half, 2 * half, half * (primary ? 0.2 : 1));
      this.paint(away < 0.5 ? colour : ink.paper, colour, Math.max(0.5, half / 9));
      if (size.column < LEGIBLE * size.font) continue;

      const inside = { font: 1.3 * half, colour: away < 0.5 ? ink.paper : ink.soft, room: 1.7 * half };
      this.text(list.colour ? `:${list.colour}` : `${list.length}`, x, y, { ...inside, bold: true });
      const bold = active || this.light.items.has(item);
      const style = { font: size.font, colour: active || list.covered ? colour : ink.ink, bold };
      pen.save();
      pen.translate(x, y - half - (size.upright ? 0.75 : 0.35) * size.font);
      if (!size.upright) pen.rotate(-Math.PI / 2);
      this.text(shortened(name, LONGEST_NAME), 0, 0, { ...style, align: size.upright ? "center" : "left" });
      pen.restore();
    }
  }

  /** @type {(x: number, y: number, width: number, height: number, colour: string, alpha?: number) => void} */
  band(x, y, width, height, colour, alpha = 1) {
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: alpha });
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  /** @type {(points: Point[], colour: string, width: number, dashes?: number[]) => void} */
  line(points, colour, width, dashes = []) {
    const { pen } = this;
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
    pen.setLineDash(dashes);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** @type {(fill: string, stroke: string, width: number) => void} */
  paint(fill, stroke, width) {
    Object.assign(this.pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    this.pen.fill();
    this.pen.stroke();
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {{font: number, colour: string, bold: boolean, room?: number, align?: string}} style
   */
  text(text, x, y, { font, colour, bold, room, align = "center" }) {
    Object.assign(this.pen, {
      font: `${bold ? "bold " : ""}${font}px ${this.family}`,
      fillStyle: colour,
      textAlign: align,
      textBaseline: "middle",
    });
    this.pen.fillText(text, x, y + 0.05 * font, room);
  }
}
