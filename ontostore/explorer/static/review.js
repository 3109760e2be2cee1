// The panel that lists what deserves a look, where suggestions are accepted and refused.
import { evidence } from "./classify.js";
import { Decisions } from "./edit/decisions.js";
import { Picker } from "./edit/picker.js";
import {
  button,
  byId,
  conceptLink,
  element,
  fill,
  folded,
  number,
  paged,
  percent,
  problem,
  quiet,
  section,
} from "./elements.js";
import { ask, awaitWork, ontologyPath, signals, withQuery } from "./server.js";
import { progress } from "./status.js";

const PAGE = 20; // findings of each kind
const SURE = 0.9;
const FIRST_SUGGESTIONS = 2;
const SHOWN_VALUES = 6;

const alone = (finding) => [[finding]];
/** For each kind of finding about concepts: its heading, what to do, and how to get its concepts and a remark. */
const FAULTS = {
  circles: ["Circles", "Each lies below itself. Move one of its concepts.", (circle) => [circle]],
  clashing_labels: [
    "Labels that several concepts have",
    "Rename one, or retire it.",
    ({ concepts, label, lang }) => [concepts, `“${label}”${lang && ` (${lang})`}`],
  ],
  overlaps: [
    "Concepts that overlap",
    "Neither lies below the other, and they share most of their objects.",
    ({ concepts, shared }) => [concepts, `${number(shared)} shared`],
  ],
  large: ["Concepts large enough to split", "", (each) => [[each], `${number(each.size)} objects in no child`]],
  orphans: ["Orphans", "They have no parent, and the source does not call them top concepts.", alone],
  unlabelled: ["Concepts without a label", "", alone],
  labels_without_language: ["Labels without a language", "", alone],
  missing_translations: ["Missing translations", "", (each) => [[each], `lacks ${each.languages.join(", ")}`]],
  missing_definitions: ["Missing definitions", "", alone],
};

const commas = (parts) => parts.map((part, place) => [place > 0 && ", ", part]);

export class ReviewPanel {
  #decisions = new Map(); // by the ontology's name
  #nextSignal = signals();
  #explorer;
  #state;

  constructor(explorer) {
    this.#explorer = explorer;
  }

  get #overview() {
    return this.#explorer.shown.overview;
  }

  /** Null where nothing can be changed. */
  get #deciding() {
    const { name } = this.#overview;
    if (!this.#decisions.has(name)) this.#decisions.set(name, new Decisions(this.#explorer));
    return this.#explorer.shown.isEditable ? this.#decisions.get(name) : null;
  }

  /** It may take long, so the page does not wait for it. */
  async show() {
    const state = JSON.stringify([this.#explorer.shown.state, this.#explorer.shown.isEditable]);
    if (state === this.#state) return;
    const [panel, signal, bar] = [byId("review"), this.#nextSignal(), progress("Reviewing")];
    const isSameName = panel.dataset.of === this.#overview.name;
    [this.#state, panel.dataset.of] = [state, this.#overview.name];
    if (isSameName) panel.prepend(element("div", { class: "floating" }, bar.view));
    else fill(panel, bar.view);
    const answer = await awaitWork(this.#address(), { signal }, bar.update).catch((error) => error);
    if (signal.aborted) return;
    const hadFocus = panel.contains(document.activeElement) || document.activeElement === document.body;
    if (answer instanceof Error) this.#state = null;
    fill(panel, answer instanceof Error ? problem(answer) : this.#lists(answer), this.#deciding?.view);
    if (hadFocus) panel.focus({ preventScroll: true });
  }

  #address(offset) {
    return withQuery(`${ontologyPath(this.#overview.reference)}/review`, { offset, limit: offset ? 5 * PAGE : PAGE });
  }

  #lists(first) {
    const list = (key, heading, about, item) => {
      const withValues = ({ page, objects }) => page[key].map((finding) => [finding, objects]);
      const load = async (offset) => withValues(await ask(this.#address(offset)));
      const show = (some) =>
        element(
          "ul",
          { class: "findings" },
          some.map((pair) => item(...pair)),
        );
      const total = first.totals[key];
      return total > 0 && section(heading, total, about, paged(withValues(first), total, load, show));
    };
    const unfiled = [];
    const acceptSure = () => {
      for (const {
        object,
        suggestions: [best],
      } of unfiled) {
        if (best?.confidence >= SURE && this.#deciding.of(object).length === 0) this.#deciding.set(object, best, true);
      }
    };
    const offersSure =
      this.#deciding && first.page.unfiled.some(({ suggestions }) => suggestions[0]?.confidence >= SURE);
    const sure = offersSure && button(`Accept those listed that have ${percent(SURE)} or more`, acceptSure);
    const lists = [
      list("unfiled", "Objects in no concept", sure, (finding, objects) => {
        unfiled.push(finding);
        return this.#objectCard(finding, objects);
      }),
      list(
        "misfiled",
        "Objects that seem filed wrongly",
        quiet("The likeliest mistake comes first."),
        (finding, objects) => this.#objectCard({ ...finding, suggestions: [finding.suggestion] }, objects),
      ),
      ...Object.entries(FAULTS).map(([key, [heading, advice, parts]]) =>
        list(key, heading, advice && quiet(advice), (finding) => this.#faultRow(key, ...parts(finding))),
      ),
    ];
    const sections = lists.filter(Boolean);
    if (sections.length === 0) return quiet("Nothing needs a look.");
    const jump = (target) =>
      button([...target.firstChild.cloneNode(true).childNodes], () => {
        target.scrollIntoView();
        target.querySelector("a, button")?.focus({ preventScroll: true });
      });
    return [sections.length > 1 && element("div", { class: "contents" }, sections.map(jump)), sections];
  }

  #objectCard({ object, suggestions, filed_in: own = [] }, { columns, values }) {
    const [deciding, link] = [this.#deciding, (concept) => conceptLink(this.#overview.reference, concept)];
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
      const picker = new Picker("File it in", this.#overview.name, {
        single: true,
        except: [this.#overview.top, ...leaves],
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
  #faultRow(kind, concepts, remark) {
    const { name, reference } = this.#overview;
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
      this.#deciding && leave,
    );
  }
}
