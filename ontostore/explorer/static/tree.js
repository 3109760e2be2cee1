// The hierarchy as a tree that folds. A concept stands under each of its parents, so a row goes by its way from the top.
import { byId, element, fill, number, sizeOf } from "./elements.js";
import { ask, ontologyPath, withQuery } from "./server.js";
import { announce } from "./status.js";

const OPEN_UP_TO = 30; // concepts
const PAGE = 100; // children
const MOST_UNFOLDED = 100;
const MARKS = { lands: "lands here", possible: "may hold it", added: "added", changed: "changed" };

export const twigsOf = (reference, parameters) =>
  ask(withQuery(`${ontologyPath(reference)}/tree`, { limit: PAGE, ...parameters }));

export class Tree {
  #list = byId("tree");
  #twigs = new Map();
  #opened = new Set();
  #rows = [];
  #marks = new Map();
  #shown = {};
  #wasHidden = false; // behind the diagram, where it cannot scroll
  #current; // the way of the row that the keyboard is at
  #held; // the row that is being dragged, or has been cut

  /** `move(id, { from, to })` is to offer moving a concept from one parent to another. */
  constructor(open, move) {
    Object.assign(this, { open, move });
    const on = (event, listener) => this.#list.addEventListener(event, listener);
    on("click", ({ target }) => this.#click(target));
    on("keydown", (event) => this.#press(event));
    on("dragstart", (event) => this.#startDrag(event));
    on("dragover", (event) => this.#dragOver(event));
    on("drop", ({ target }) => this.#put(this.#rowAt(target)));
    on("dragend", () => this.#hold(null));
    byId("unfold").addEventListener("click", () => this.#refold(this.#waysFromTop().values()));
    byId("fold").addEventListener("click", () => this.#refold([this.#overview.top]));
  }

  get #overview() {
    return this.#shown.overview;
  }

  /** The ids of the open concepts, whose children another version of a large tree must bring. */
  get unfolded() {
    return [...new Set(this.#rows.filter(({ isOpen }) => isOpen).map(({ twig }) => twig.id))].slice(0, MOST_UNFOLDED);
  }

  /** `twigs` is the server's tree as far as the chosen concept. */
  show(shown) {
    const { overview, twigs, landing, page } = shown;
    const before = this.#shown;
    const isSame = String([before.state, before.markedSince]) === String([shown.state, shown.markedSince]);
    const hasMoved = page.concept.id !== before.page?.concept.id || String(before.state) !== String(shown.state);
    this.#shown = shown;
    if (!isSame) {
      this.#twigs.clear();
      this.#held = null;
    }
    this.#learn(twigs);
    const marks = new Map([...twigs.filter(({ mark }) => mark).map(({ id, mark }) => [id, mark]), ...landing]);
    const news = [...marks.keys()].filter((id) => !this.#marks.has(id));
    this.#marks = marks;
    const ways = this.#waysFromTop();
    if (before.overview?.name !== overview.name || before.overview.top !== overview.top) {
      this.#opened = new Set(overview.counts.concepts <= OPEN_UP_TO ? ways.values() : [overview.top]);
    }
    for (const id of news) this.#reveal(ways.get(id));
    if (hasMoved) {
      const visible = [...this.#walk()].filter((row) => row.twig?.id === page.concept.id).map(({ way }) => way);
      this.#current = visible.includes(this.#current) ? this.#current : (visible[0] ?? ways.get(page.concept.id));
      this.#reveal(this.#current);
      this.#opened.add(this.#current);
    }
    byId("unfold").hidden = !overview.whole_tree;
    this.#draw();
    const marked = news.length > 0 && !page.parents.length && this.#list.querySelector(".lands, .possible, .added");
    if (marked || hasMoved || this.#wasHidden) this.#scrollTo(marked || this.#list.querySelector('[tabindex="0"]'));
    this.#wasHidden = !this.#list.offsetParent;
  }

  /** `paged` counts the children that are known from the first on. Any after those lie on the way to some concept. */
  #learn(twigs, { to, offset } = {}) {
    for (const twig of twigs) {
      const { children: known = [], paged = 0 } = this.#twigs.get(twig.id) ?? {};
      const children = [...new Set([...known.slice(0, paged), ...twig.children, ...known])];
      const reached = twig.id === to ? offset + twig.children.length : Math.min(PAGE, twig.children.length);
      this.#twigs.set(twig.id, { ...twig, children, paged: Math.max(paged, reached) });
    }
  }

  #waysFromTop() {
    const ways = new Map([[this.#overview.top, this.#overview.top]]);
    for (const [id, way] of ways) {
      for (const child of this.#twigs.get(id).children) if (!ways.has(child)) ways.set(child, `${way}/${child}`);
    }
    return ways;
  }

  #reveal(way = "") {
    const ids = way.split("/");
    for (const depth of ids.keys()) this.#opened.add(ids.slice(0, depth).join("/"));
  }

  #refold(ways) {
    this.#opened = new Set(ways);
    this.#draw();
  }

  *#walk(way = this.#overview.top, parent = null) {
    const ids = way.split("/");
    const twig = this.#twigs.get(ids.at(-1));
    const isOpen = this.#opened.has(way) && twig.children.length > 0;
    yield { way, level: ids.length, twig, parent, isOpen };
    if (!isOpen) return;
    const gap = twig.children.length < twig.child_count ? twig.paged : twig.child_count;
    for (const child of twig.children.slice(0, gap)) yield* this.#walk(`${way}/${child}`, twig);
    if (gap < twig.child_count) yield { way: `${way}/more`, level: ids.length + 1, parent: twig };
    for (const child of twig.children.slice(gap)) yield* this.#walk(`${way}/${child}`, twig);
  }

  #draw() {
    const hadFocus = this.#list.contains(document.activeElement);
    this.#rows = [...this.#walk()];
    const current = Math.max(
      0,
      this.#rows.findIndex(({ way }) => way === this.#current),
    );
    fill(
      this.#list,
      this.#rows.map((row, index) => this.#item(row, index === current)),
    );
    if (hadFocus) this.#list.children[current].focus({ preventScroll: true });
  }

  #item({ way, level, twig, parent, isOpen }, isCurrent) {
    const item = element("li", { role: "treeitem", "aria-level": level, tabindex: isCurrent ? 0 : -1 });
    item.style.setProperty("--level", level - 1);
    const fold = element("span", { class: "fold" });
    if (!twig)
      return fill(
        item,
        fold,
        element("span", { class: "more" }, `Show more (${number(parent.child_count - parent.children.length)} left)`),
      );
    const mark = this.#marks.get(twig.id) ?? twig.mark;
    item.className = mark ?? "";
    item.classList.toggle("held", way === this.#held?.way);
    item.draggable = this.#canMove({ twig, parent });
    item.ariaSelected = String(twig.id === this.#shown.page.concept.id && !this.#shown.having);
    item.ariaExpanded = twig.child_count > 0 ? String(isOpen) : null;
    item.style.setProperty("--share", twig.size / (this.#overview.counts.objects || 1));
    // What a label repeats of its parent's is faint, so that the eye finds what it adds.
    const repeated = parent && twig.label.startsWith(`${parent.label}, `) ? `${parent.label}, ` : "";
    const label = element(
      "span",
      { class: "label" },
      element("span", { class: "quiet" }, repeated),
      twig.label.slice(repeated.length),
    );
    return fill(
      item,
      fold,
      element(
        "span",
        { class: "marked" },
        twig.code && element("span", { class: "code" }, twig.code),
        label,
        mark && element("span", { class: "mark" }, MARKS[mark]),
      ),
      element("span", { class: "size" }, sizeOf(twig)),
      element("span", { class: "bar" }),
    );
  }

  /** Within the list alone: on a phone the page must stay where it is. */
  #scrollTo(item) {
    const [inner, outer] = [item.getBoundingClientRect(), this.#list.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      this.#list.scrollTop += inner.top - outer.top - outer.height / 3;
  }

  async #load({ id, paged }) {
    const { state, overview, markedSince } = this.#shown;
    const page = { to: id, offset: paged };
    const twigs = await twigsOf(overview.reference, { ...page, since: markedSince });
    if (String(state) === String(this.#shown.state)) this.#learn(twigs, page);
  }

  async #toggle({ way, twig, isOpen }) {
    if (isOpen) this.#opened.delete(way);
    else this.#opened.add(way);
    if (!isOpen && twig.children.length === 0) await this.#load(twig);
    this.#draw();
  }

  #choose(row) {
    return row.twig ? this.open(row.twig.id) : this.#extend(row);
  }

  async #extend({ way, parent }) {
    await this.#load(parent);
    this.#current = way.replace(/more$/, this.#twigs.get(parent.id).children[parent.paged]);
    this.#draw();
  }

  #rowAt(target) {
    return this.#rows[[...this.#list.children].indexOf(target.closest("li"))];
  }

  #click(target) {
    const row = this.#rowAt(target);
    if (!row) return;
    this.#current = row.way;
    return target.matches(".fold") && row.twig?.child_count ? this.#toggle(row) : this.#choose(row);
  }

  #moveTo(index) {
    if (!this.#rows[index]) return;
    this.#current = this.#rows[index].way;
    for (const [place, item] of [...this.#list.children].entries()) item.tabIndex = place === index ? 0 : -1;
    this.#list.children[index].focus();
  }

  #canMove({ twig, parent }) {
    return Boolean(twig && parent && this.#shown.isEditable && this.#overview.has_rules);
  }

  /** Whether the held concept may go under a row's: not where it is already, nor below itself. */
  #takes(row) {
    const held = this.#held;
    return held && row?.twig && row.twig.id !== held.parent.id && !row.way.split("/").includes(held.twig.id);
  }

  #markOnly(name, row) {
    this.#list.querySelector(`.${name}`)?.classList.remove(name);
    this.#list.children[this.#rows.indexOf(row)]?.classList.add(name);
  }

  #hold(row) {
    this.#held = row;
    this.#markOnly("held", row);
    this.#markOnly("target", null);
  }

  #cut(row) {
    if (!this.#canMove(row)) return;
    this.#hold(row);
    announce(`Go to the new parent of “${row.twig.label}”, and press Ctrl+V or ⌘V. Escape leaves it where it is.`);
  }

  #startDrag(event) {
    const row = this.#rowAt(event.target);
    event.dataTransfer.setData("application/x-concept", row.twig.id); // Firefox drags nothing without data.
    event.dataTransfer.effectAllowed = "move";
    this.#hold(row);
  }

  #dragOver(event) {
    const row = event.dataTransfer.types.includes("application/x-concept") && this.#rowAt(event.target);
    this.#markOnly("target", this.#takes(row) && row);
    if (this.#takes(row)) event.preventDefault();
  }

  #put(row) {
    if (!this.#takes(row)) return;
    const { twig, parent } = this.#held;
    this.#hold(null);
    this.move(twig.id, { from: parent.id, to: row.twig });
  }

  #press(event) {
    const row = this.#rowAt(event.target);
    const index = this.#rows.indexOf(row);
    const withControl = { x: () => this.#cut(row), v: () => this.#put(row) };
    const plain = {
      ArrowDown: () => this.#moveTo(index + 1),
      ArrowUp: () => this.#moveTo(index - 1),
      Home: () => this.#moveTo(0),
      End: () => this.#moveTo(this.#rows.length - 1),
      ArrowRight: () => (row.isOpen ? this.#moveTo(index + 1) : row.twig?.child_count && this.#toggle(row)),
      ArrowLeft: () =>
        row.isOpen
          ? this.#toggle(row)
          : this.#moveTo(this.#rows.findLastIndex(({ level }, place) => place < index && level < row.level)),
      Enter: () => this.#choose(row),
      Escape: () => this.#hold(null),
    };
    const action = (event.ctrlKey || event.metaKey ? withControl : plain)[event.key === " " ? "Enter" : event.key];
    if (!row || !action || event.altKey) return;
    event.preventDefault();
    action();
  }
}
