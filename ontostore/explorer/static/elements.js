// Every name reaches the page through `append`, which makes text of it, never markup.
import { QUOTED_OR_CODE } from "./names.js";
import { conceptPath } from "./server.js";

export const byId = (id) => document.getElementById(id);

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return parent;
}

export function element(name, attributes = {}, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(key, value);
    else if (value === true) made.setAttribute(key, "");
    else if (value !== false && value != null) made.setAttribute(key, value);
  }
  return fill(made, children);
}

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const quiet = (...children) => element("p", { class: "quiet" }, children);
export const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;
export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const versionName = ({ releases }, version) =>
  `version ${version}${releases[version] ? `, release ${releases[version]}` : ""}`;
export const withCode = (text = "") =>
  text
    .split(new RegExp(`(${QUOTED_OR_CODE.source})`))
    .map((part, index) => (index % 2 && part.startsWith("`") ? element("code", {}, part.slice(1, -1)) : part));
export const problem = (error, ...more) =>
  element("p", { class: error.needsYes ? "problem warning" : "problem", role: "alert" }, withCode(error.message), more);

/** A call that comes while the work of another goes on, as from a double click, is passed over. */
export function oneAtATime(work) {
  let isBusy = false;
  return async (...given) => {
    if (isBusy) return;
    isBusy = true;
    try {
      await work(...given);
    } finally {
      isBusy = false;
    }
  };
}

export const button = (text, click, attributes = {}) =>
  element("button", { type: "button", click: oneAtATime(click), ...attributes }, text);
export const option = (value, text, current) => element("option", { value, selected: value === current }, text);
/** `choices` are pairs of a value and its text. */
export const select = (choices, current, attributes = {}) =>
  element(
    "select",
    attributes,
    choices.map(([value, text]) => option(value, text, current)),
  );
export const columnChoice = (names, current, none, attributes) =>
  select([["", none], ...names.map((name) => [name, name])], current, attributes);
export const disclosure = (title, open, ...children) =>
  element("details", { open }, element("summary", {}, title), children);
export const rows = (items) =>
  element(
    "ul",
    { class: "rows" },
    items.map((item) => element("li", {}, item)),
  );
export const notes = (texts) =>
  texts.length > 0 &&
  element(
    "ul",
    { class: "notes" },
    texts.map((text) => element("li", {}, withCode(text))),
  );

export const sizeOf = ({ size, possible_size: possible }) =>
  possible == null || possible === size ? number(size) : `${number(size)}–${number(possible)}`;

let ids = 0;

export function field(label, input, ...after) {
  input.id ||= `input-${++ids}`;
  return element(
    "div",
    { class: "field" },
    element("label", { for: input.id }, label),
    element("div", {}, input, after),
  );
}

/** A list of suggestions for a text input, which takes any other text too. */
export function suggestions(input, choices) {
  input.setAttribute("list", `choices-${++ids}`);
  return element(
    "datalist",
    { id: `choices-${ids}` },
    choices.map((value) => element("option", { value })),
  );
}

export function section(heading, count, ...children) {
  const badge = count != null && element("span", { class: "count" }, number(count));
  return element("section", { "aria-label": heading }, element("h3", {}, heading, badge), children);
}

export function modal(title, ...children) {
  const head = element(
    "div",
    { class: "head" },
    element("h2", {}, title),
    button("×", () => dialog.close(), { "aria-label": "Close" }),
  );
  const dialog = element("dialog", { "aria-label": title, close: () => dialog.remove() }, head, children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** `choices` each have a value, a title and a text. */
export function cards(group, choices, chosen, change) {
  const card = ([value, title, text]) =>
    element(
      "label",
      { class: "card" },
      element("input", { type: "radio", name: group, value, checked: value === chosen, change: () => change(value) }),
      element("b", {}, title),
      element("span", { class: "quiet" }, text),
    );
  return element("div", { class: "cards", role: "radiogroup", "aria-label": group }, choices.map(card));
}

export const chips = (names, kind) =>
  element(
    "ul",
    { class: `chips ${kind}` },
    names.map((name) => element("li", {}, name)),
  );

/** Without a reference there is no link. */
export const conceptLink = (reference, { id, label }, content = label) =>
  reference && id
    ? element("a", { href: conceptPath(reference, id), "data-concept": id, "data-reference": reference }, content)
    : element("span", {}, content);

/** `remark(concept)` stands at the right, and `detail(concept)` below. */
export function conceptLinks(reference, concepts, remark = sizeOf, detail = () => null) {
  const link = (concept) =>
    conceptLink(reference, concept, [
      element("span", {}, concept.label),
      element("span", { class: "size" }, remark(concept)),
    ]);
  const item = (concept) => {
    const more = detail(concept);
    return element("li", {}, link(concept), more && quiet(more));
  };
  return element("ul", { class: "links" }, concepts.map(item));
}

/** A list that grows a page at a time. `load(offset)` gives more items, and `show(items)` makes a list. */
export function paged(items, total, load, show) {
  const list = show(items);
  const more = button("", extend, { class: "more" });
  const update = () => {
    const left = number(total - list.children.length);
    more.hidden = list.children.length >= total;
    more.textContent = `Show more (${left} left)`;
  };
  async function extend() {
    const added = [...show(await load(list.children.length)).children];
    list.append(...added);
    update();
    // The button that had the focus may be gone now.
    if (more.hidden) added[0]?.querySelector("a, button")?.focus({ preventScroll: true });
  }
  update();
  return [list, more];
}

/** The same for items that are at hand, of which there may be `total` in all. */
export const folded = (items, first, show, total = items.length) => [
  paged(items.slice(0, first), items.length, (offset) => items.slice(offset, offset + 200), show),
  total > items.length && quiet(`Only the first ${number(items.length)} can be listed here.`),
];
