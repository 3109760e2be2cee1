// One finding of the review: an object with the concepts that are suggested for it, or a fault of some concepts.
import { evidence } from "./classify.js";
import { Picker } from "./edit/picker.js";
import { button, conceptLink, element, folded, percent, quiet } from "./elements.js";

const FIRST_SUGGESTIONS = 2;
const SHOWN_VALUES = 6;

const commas = (parts) => parts.map((part, place) => [place > 0 && ", ", part]);

/** `deciding` gathers the curator's decisions, and is null where nothing can be changed. */
export function objectCard(overview, deciding, { object, suggestions, filed_in: own = [] }, { columns, values }) {
  const link = (concept) => conceptLink(overview.reference, concept);
  const leaves = own.map(({ id }) => id);
  const offer = (each) =>
    element(
      "li",
      { class: "suggestion" },
      element(
        "div",
        {},
        own.length > 0 && "Move it to ",
        link(each),
        each.confidence != null && element("span", { class: "count" }, percent(each.confidence)),
      ),
      deciding?.buttons(object, each, leaves),
      each.confidence != null && quiet(evidence(each)),
    );
  const isOther = ({ id }) => !suggestions.some((each) => each.id === id);
  const chosen = deciding ? deciding.of(object).map(({ concept }) => concept) : [];
  const others = element("ul", {}, chosen.filter(isOther).map(offer));
  const choose = ({ target }) => {
    const picker = new Picker("File it in", overview.name, {
      single: true,
      except: [overview.top, ...leaves],
    });
    picker.view.addEventListener("input", () => {
      const [concept] = picker.value;
      if (isOther(concept) && !deciding.of(object).some((each) => each.concept.id === concept.id))
        others.append(offer(concept));
      deciding.set(object, concept, true, leaves);
      picker.view.replaceWith(target);
      target.focus();
    });
    target.replaceWith(picker.view);
    picker.input.focus();
  };
  const cells = values[object].map((text, place) => text && `${columns[place]}: ${text}`).filter(Boolean);
  return element(
    "li",
    { class: "finding" },
    element("b", {}, object),
    cells.length > 0 && quiet(cells.slice(0, SHOWN_VALUES).join(" · ")),
    own.length > 0 && element("p", {}, "It is in ", commas(own.map(link)), "."),
    folded(suggestions, FIRST_SUGGESTIONS, (some) => element("ul", {}, some.map(offer))),
    others,
    deciding && button("Another concept …", choose, { class: "more", "aria-label": `Another concept for ${object}` }),
  );
}

/** The store has no place for a fault that is to stay, so this browser remembers that. */
export function faultRow({ name, reference }, deciding, kind, concepts, remark) {
  const key = ["ontostore leaves", name, kind, ...concepts.map(({ id }) => id)].join(" ");
  const leave = button("Leave it", () => {
    if (localStorage.getItem(key)) localStorage.removeItem(key);
    else localStorage.setItem(key, "yes");
    leave.ariaPressed = String(Boolean(localStorage.getItem(key)));
  });
  leave.ariaPressed = String(Boolean(localStorage.getItem(key)));
  return element(
    "li",
    { class: "suggestion fault" },
    element(
      "div",
      {},
      commas(concepts.map((concept) => conceptLink(reference, concept))),
      remark && element("span", { class: "quiet" }, ` · ${remark}`),
    ),
    deciding && leave,
  );
}
