// Every name reaches the page through `append`, which makes text of it, never markup.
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
export const problem = (error) => element("p", { class: "problem", role: "alert" }, error.message);

export const sizeOf = ({ size, possible_size: possible }) =>
  possible == null ? number(size) : `${number(size)} / ${number(possible)}`;

export function section(heading, count, ...children) {
  const badge = count != null && element("span", { class: "count" }, number(count));
  return element("section", { "aria-label": heading }, element("h3", {}, heading, badge), children);
}

export const chips = (names, kind) =>
  element("ul", { class: `chips ${kind}` }, names.map((name) => element("li", {}, name)));

export function conceptLinks(reference, concepts, remark = sizeOf) {
  const link = (concept) =>
    element(
      "a",
      { href: conceptPath(reference, concept.id), "data-concept": concept.id, "data-reference": reference },
      element("span", {}, concept.label),
      element("span", { class: "size" }, remark(concept)),
    );
  return element("ul", { class: "links" }, concepts.map((concept) => element("li", {}, link(concept))));
}

/** A list that the server gives a page at a time. `load(offset)` gives more items; `show(items)` makes a list. */
export function paged(items, total, load, show) {
  const list = show(items);
  const more = element("button", { type: "button", class: "more", click: extend });
  const update = () => {
    more.hidden = list.children.length >= total;
    more.textContent = `Show more (${number(total - list.children.length)} left)`;
  };
  let busy = false;
  async function extend() {
    if (busy) return;
    busy = true;
    try {
      list.append(...show(await load(list.children.length)).children);
    } finally {
      busy = false;
    }
    update();
  }
  update();
  return [list, more];
}
