// The search box and its list of results.
import { byId, element, fill, number, sizeOf } from "./elements.js";
import { ontologyPath, request, turns, withQuery } from "./server.js";

const PAUSE = 150; // milliseconds after the last key
const FIRST_HITS = 8; // of each kind
const MOST_HITS = 1000;

export async function found(reference, parameters) {
  const response = await request(withQuery(`${ontologyPath(reference)}/search`, parameters));
  return { hits: await response.json(), leftOut: Number(response.headers.get("X-Left-Out")) };
}

const sizeShown = ({ kind, size, concept }) =>
  kind === "attribute" ? number(size) : kind === "concept" && sizeOf(concept);

function hitParts(hit) {
  const remark = [hit.by, hit.under && `in ${hit.under}`].filter(Boolean).join(" · ");
  return [
    element("span", { class: "kind" }, hit.kind === "attribute" ? "value" : hit.kind),
    element("span", {}, hit.name, remark && element("small", { class: "quiet" }, remark)),
    element("span", { class: "size" }, sizeShown(hit)),
  ];
}

/** `open(hit)` shows a result. */
export function setUpSearch(currentReference, open) {
  const [box, list] = [byId("search"), byId("found")];
  const takeTurn = turns();
  let choices = []; // what each line of the list does
  let active = 0;
  let timer;
  let answered = null; // the text that the list answers

  function reveal(shown) {
    list.hidden = !shown;
    box.ariaExpanded = String(shown);
    if (!shown) {
      clearTimeout(timer);
      takeTurn();
      answered = null;
      box.removeAttribute("aria-activedescendant");
    }
  }

  function activate(index) {
    active = (index + choices.length) % choices.length;
    for (const [position, item] of [...list.children].entries()) item.ariaSelected = String(position === active);
    box.setAttribute("aria-activedescendant", `hit-${active}`);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function choose(hit) {
    reveal(false);
    open(hit);
  }

  /** `firstNew` is the line to go on from, once the list has grown. */
  async function search(limit = FIRST_HITS, firstNew = 0) {
    clearTimeout(timer);
    const text = box.value.trim();
    if (!text || !currentReference()) return reveal(false);
    const isLatest = takeTurn();
    const { hits, leftOut } = await found(currentReference(), { text, limit });
    if (!isLatest()) return;
    const lines = hits.map((hit) => [hitParts(hit), () => choose(hit)]);
    const more = element("span", { class: "more" }, `Show more (${number(leftOut)} left)`);
    if (leftOut > 0 && limit < MOST_HITS) lines.push([more, () => search(limit * 5, hits.length)]);
    [choices, answered] = [lines.map(([, choice]) => choice), text];
    const options = lines.map(([parts, click], index) =>
      element("li", { id: `hit-${index}`, role: "option", click }, parts),
    );
    const rest =
      hits.length === 0
        ? `Nothing here is named “${text}”.`
        : leftOut > 0 && limit === MOST_HITS && `${number(leftOut)} more are not listed.`;
    fill(list, options, rest && element("li", { class: "quiet" }, rest));
    reveal(true);
    if (hits.length) activate(firstNew);
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => search(), PAUSE);
  });
  // The first search of a large ontology makes its index, and that can go on while the user types.
  const prepare = () =>
    currentReference() && found(currentReference(), { text: "prepare", limit: 1 }).catch(() => null);
  box.addEventListener("focus", prepare);
  box.addEventListener("blur", () => reveal(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus until the click.
  box.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") reveal(false);
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    const wasShown = answered === box.value.trim();
    if (!wasShown) await search();
    if (answered === null || !choices.length) return;
    if (!step) choices[active]();
    else if (wasShown) activate(active + step);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}
