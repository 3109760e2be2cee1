// The panel that lists what deserves a look, where suggestions are accepted and refused.
import { Decisions } from "./edit/decisions.js";
import { button, byId, element, fill, number, paged, percent, problem, quiet, section } from "./elements.js";
import { faultRow, objectCard } from "./findings.js";
import { ask, awaitWork, ontologyPath, signals, withQuery } from "./server.js";
import { progress } from "./status.js";

const PAGE = 20; // findings of each kind
const SURE = 0.9;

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
    const again = button("Try again", () => this.show());
    fill(panel, answer instanceof Error ? problem(answer, again) : this.#lists(answer), this.#deciding?.view);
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
      for (const { object, suggestions } of unfiled) {
        const [best] = suggestions;
        if (best?.confidence >= SURE && this.#deciding.of(object).length === 0) this.#deciding.set(object, best, true);
      }
    };
    const offersSure =
      this.#deciding && first.page.unfiled.some(({ suggestions }) => suggestions[0]?.confidence >= SURE);
    const sure = offersSure && button(`Accept those listed that have ${percent(SURE)} or more`, acceptSure);
    const lists = [
      list("unfiled", "Objects in no concept", sure, (finding, objects) => {
        unfiled.push(finding);
        return objectCard(this.#overview, this.#deciding, finding, objects);
      }),
      list(
        "misfiled",
        "Objects that seem filed wrongly",
        quiet("The likeliest mistake comes first."),
        (finding, objects) =>
          objectCard(this.#overview, this.#deciding, { ...finding, suggestions: [finding.suggestion] }, objects),
      ),
      ...Object.entries(FAULTS).map(([key, [heading, advice, parts]]) =>
        list(key, heading, advice && quiet(advice), (finding) =>
          faultRow(this.#overview, this.#deciding, key, ...parts(finding)),
        ),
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
}
