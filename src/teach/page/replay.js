// The recording, and a position in it. Nothing here searches: the engine has decided every step.
/* exported Replay, byId, svg, reveal, shortened */

/**
 * @typedef {object} Dance What `xcc trace` recorded. Numbers are positions in its lists.
 * @property {string} title
 * @property {string | null} notice Why the recording stops early.
 * @property {Item[]} items
 * @property {Choice[]} options
 * @property {string[]} statements What each statement made, and why.
 * @property {Source[]} sources
 * @property {Figure[]} figures
 * @property {Step[]} steps The first is the state before the search.
 * @property {Branch[]} tree In the order visited.
 *
 * @typedef {object} Item
 * @property {string} name
 * @property {boolean} primary
 * @property {number | null} statement
 *
 * @typedef {object} Choice An option.
 * @property {string} label
 * @property {number | null} statement
 * @property {[item: number, colour: string][]} nodes Numbered through all the options.
 * @property {[cell: number, text: string][]} marks What choosing it writes on the figures.
 *
 * @typedef {object} Source
 * @property {string} name
 * @property {[text: string, statement: number | null][]} parts
 *
 * @typedef {[x: number, y: number]} Point
 *
 * @typedef {object} Figure
 * @property {{corners: Point[], text: string}[]} cells Numbered through all the figures.
 * @property {[at: Point, text: string, anchor: string][]} captions
 *
 * @typedef {object} Step
 * @property {string} kind
 * @property {string} text
 * @property {number | null} item
 * @property {number | null} option
 * @property {string} colour
 * @property {number[]} unhooked Nodes that leave their lists, in order.
 * @property {number[]} rehooked Nodes that return.
 * @property {number} branch Where the search is afterwards.
 * @property {number} nodes
 * @property {number} updates
 * @property {number} solutions
 *
 * @typedef {object} Branch A node of the search tree.
 * @property {number | null} parent
 * @property {number | null} option The option tried to get here.
 * @property {string} label
 * @property {"inner" | "dead" | "solution"} kind
 * @property {string} verdict The item chosen here, or the mark of a leaf.
 * @property {number} reached The step that made it.
 * @property {number} judged The step that gave its verdict.
 */

/**
 * @typedef {object} Light What is being pointed at.
 * @property {Set<number>} items
 * @property {Set<number>} options
 */

class Replay {
  /** @param {Dance} dance */
  constructor(dance) {
    this.dance = dance;
    this.position = 0;
    this.nodes = dance.options.flatMap(({ nodes }, option) =>
      nodes.map(([item, colour]) => ({ option, item, colour, hooked: true })),
    );
    /** Each item's list, with the nodes that it starts with. */
    this.lists = dance.items.map(() => ({
      nodes: /** @type {number[]} */ ([]),
      length: 0,
      covered: false,
      colour: "",
    }));
    this.nodes.forEach(({ item }, node) => {
      this.lists[item].length = this.lists[item].nodes.push(node);
    });
  }

  get step() {
    return this.dance.steps[this.position];
  }

  get last() {
    return this.dance.steps.length - 1;
  }

  /** The branches from the root of the tree to where the search is. */
  get path() {
    const path = [];
    /** @type {number | null} */
    let branch = this.step.branch;
    for (; branch !== null; branch = this.dance.tree[branch].parent) path.push(branch);
    return path.reverse();
  }

  /** The options of the partial solution, oldest first. */
  get chosen() {
    return this.path.flatMap((branch) => this.dance.tree[branch].option ?? []);
  }

  /** @param {number} target */
  seek(target) {
    const { steps } = this.dance;
    while (this.position < Math.min(target, this.last)) this.#apply(steps[++this.position], true);
    while (this.position > Math.max(target, 0)) this.#apply(steps[this.position--], false);
  }

  /**
   * The nearest step of a kind, or else the end that the scan runs into.
   * @param {string} kind
   * @param {1 | -1} direction
   */
  find(kind, direction) {
    let position = this.position + direction;
    while (position > 0 && position < this.last && this.dance.steps[position].kind !== kind) {
      position += direction;
    }
    return position;
  }

  /**
   * The items that a statement made, and the options that it made or added them to.
   * @param {number} statement
   * @returns {Light}
   */
  madeBy(statement) {
    /** @param {(Item | Choice)[]} all */
    const among = (all) =>
      new Set(all.flatMap((it, index) => (it.statement === statement ? [index] : [])));
    const [items, options] = [among(this.dance.items), among(this.dance.options)];
    for (const node of this.nodes) if (items.has(node.item)) options.add(node.option);
    return { items, options };
  }

  /**
   * @param {Step} step
   * @param {boolean} forward
   */
  #apply(step, forward) {
    for (const node of step.unhooked) this.#hook(node, !forward);
    for (const node of step.rehooked) this.#hook(node, forward);
    if (step.item === null) return;
    const list = this.lists[step.item];
    const done = forward !== step.kind.startsWith("un");
    if (step.kind.endsWith("cover")) list.covered = done;
    if (step.kind.endsWith("purify")) list.colour = done ? step.colour : "";
  }

  /**
   * @param {number} index
   * @param {boolean} hooked
   */
  #hook(index, hooked) {
    const node = this.nodes[index];
    node.hooked = hooked;
    this.lists[node.item].length += hooked ? 1 : -1;
  }
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Appends an SVG element. Its text is only ever text.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return parent.appendChild(element);
}

/**
 * Scrolls a panel, and not the page, until it shows one of its elements.
 * @param {Element} panel
 * @param {Element} element
 * @param {number} margin Pixels to keep clear around the element.
 */
function reveal(panel, element, margin) {
  const [outer, inner] = [panel.getBoundingClientRect(), element.getBoundingClientRect()];
  /** @type {(before: number, after: number) => number} */
  const shift = (before, after) => Math.min(before - margin, Math.max(0, after + margin));
  panel.scrollBy(
    shift(inner.left - outer.left, inner.right - outer.right),
    shift(inner.top - outer.top, inner.bottom - outer.bottom),
  );
}

/**
 * @param {string} name
 * @param {number} most
 */
function shortened(name, most) {
  const characters = [...name];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : name;
}
