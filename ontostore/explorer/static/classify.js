// The panel that classifies a new object and says why it lands where it does.

import { addObject } from "./edit/filing.js";
import {
  button,
  byId,
  chips,
  conceptLinks,
  counted,
  element,
  field,
  fill,
  folded,
  percent,
  problem,
  quiet,
  section,
  sizeOf,
} from "./elements.js";
import { inputsFor } from "./form.js";

function headline({ unknown, verdict, prediction, sure, confidence, concepts, suggestions }) {
  if (prediction != null) {
    const chance = confidence != null && ` · ${percent(confidence)} confidence`;
    return [prediction, element("span", { class: sure ? "badge sure" : "badge" }, sure ? "sure" : "not sure", chance)];
  }
  if (suggestions.length > 0 && concepts[0].rule?.length === 0) {
    const [first] = suggestions;
    return [first.label, element("span", { class: "badge" }, `suggested · ${percent(first.confidence)} confidence`)];
  }
  if (unknown) return "Unknown";
  if (verdict === "possible") return "No certain place below the top";
  return concepts.length === 1 ? concepts[0].label : `In ${concepts.length} most specific concepts`;
}

function because({ concepts, neighbours, unknown }) {
  if (unknown) return "";
  if (neighbours.length) return "Its nearest stored objects decide where it lands.";
  if (concepts.length === 0) return "";
  if (concepts[0].rule?.length === 0) return "";
  if (concepts[0].intent == null) return "";
  if (concepts[0].rule) return concepts.map(({ definition }) => definition).join(" ");
  const those = concepts.length === 1 ? "this concept" : "these concepts";
  return `It has all the attributes of ${those}. Each concept below needs one that it lacks.`;
}

function neighbourRow({ name, label, distance }) {
  const away = distance != null && element("span", { class: "size" }, `distance ${Number(distance.toPrecision(2))}`);
  return element("li", {}, element("span", {}, name, label != null && ` · ${label}`), away);
}

const voterRow = ({ name, label, share }) =>
  element(
    "li",
    {},
    element("span", {}, `${name} · ${label}`),
    element("span", { class: "size" }, `${Math.round(100 * share) || "under 1"}% of the vote`),
  );

export const evidence = ({ named, like, words }) =>
  [
    named && `It has words of the name “${named}”.`,
    like.length > 0 && `It is like ${like.join("; ")}.`,
    words.length > 0 && `They share ${words.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");

/** `keep(suggestion)`, if given, stores the object in that concept. */
function explanation(reference, answer, keep) {
  const listed = (heading, items, show) => items.length > 0 && section(heading, items.length, show(items));
  const links = (concepts) => conceptLinks(reference, concepts);
  const attributes = (names) => chips(names, "attributes");
  const unseen = Object.entries(answer.unseen).map(([column, value]) => `${column}=${value}`);
  const { matching } = answer;
  return [
    element(
      "div",
      { class: "verdict" },
      element("h2", {}, headline(answer)),
      element("p", {}, `${because(answer)} ${answer.reason}`),
    ),
    listed("Never seen before", unseen, (names) => chips(names, "objects")),
    listed("Suggestions", answer.suggestions, (all) =>
      conceptLinks(
        reference,
        all,
        ({ confidence }) => percent(confidence),
        (each) => [
          evidence(each),
          keep &&
            button("Add it here", () => keep(each), { class: "more", "aria-label": `Add it here: ${each.label}` }),
        ],
      ),
    ),
    listed("Lands in", answer.concepts, links),
    listed("May be in", possibleOnly(answer), (all) => folded(all, 8, links)),
    listed("Nearly in", answer.near_misses, (misses) =>
      conceptLinks(
        reference,
        misses.map(({ concept, lacks }) => ({ ...concept, lacks })),
        sizeOf,
        ({ lacks }) => `It lacks ${lacks.join(", ")}.`,
      ),
    ),
    listed("Words that counted", answer.words, (all) =>
      chips(
        all.map(({ word }) => word),
        "objects",
      ),
    ),
    listed("Nearest stored objects", answer.neighbours, (all) =>
      element("ul", { class: "rows" }, all.map(neighbourRow)),
    ),
    listed("Who voted", answer.voters, (all) => element("ul", { class: "rows" }, all.map(voterRow))),
    listed("Read as having", answer.attributes, attributes),
    listed("Lacks what every stored object has", answer.lacks, attributes),
    matching &&
      section(
        "Stored objects that match",
        matching.size,
        Object.keys(matching.labels).length > 0 &&
          chips(
            Object.entries(matching.labels).map(([label, count]) => `${label}: ${count}`),
            "objects",
          ),
        matching.size > 0 && [quiet("They have in common:"), attributes(matching.intent)],
      ),
    answer.left_out.length > 0 &&
      quiet(`${counted(answer.left_out.length, "column")} left out: ${answer.left_out.join(", ")}`),
  ];
}

export const possibleOnly = ({ concepts, possible }) =>
  possible.filter(({ id }) => !concepts.some((concept) => concept.id === id));

function parsed(json) {
  try {
    return JSON.parse(json) ?? {};
  } catch {
    return {}; // The server has said what is wrong with it.
  }
}

export class ClassifyPanel {
  #name = element("input", { placeholder: "new object", maxlength: 60 });
  #result = element("div", { id: "answer", "aria-live": "polite" });
  #explorer;
  #overview;
  #inputs;
  #asked;
  #answer;

  constructor(explorer) {
    this.#explorer = explorer;
  }

  show() {
    const { overview, outcome: answer, isEditable, place } = this.#explorer.shown;
    const asked = place.classify;
    const isSameOntology = overview.name === this.#overview?.name;
    const isNewQuestion = asked !== this.#asked || !isSameOntology;
    if (overview.reference !== this.#overview?.reference) this.#build(overview, isSameOntology ? this.#read() : {});
    if (isNewQuestion) this.#write(parsed(asked));
    if (isNewQuestion || (answer !== this.#answer && !document.body.classList.contains("unanswered"))) {
      const canKeep = isEditable && overview.form.takes === "row" && !overview.awaits_rows;
      const keep =
        canKeep &&
        ((concept) => addObject(this.#explorer, { ...this.#inputs.read(), name: this.#name.value.trim() }, concept));
      fill(
        this.#result,
        answer && (answer instanceof Error ? problem(answer) : explanation(overview.reference, answer, keep)),
      );
      document.body.classList.remove("unanswered");
      if (isNewQuestion) this.#result.firstChild?.scrollIntoView({ block: "nearest" });
    }
    [this.#overview, this.#asked, this.#answer] = [overview, asked, answer];
  }

  /** The answer, and its marks in the tree and the diagram, are no longer about what the form says. */
  #withdraw() {
    fill(this.#result);
    document.body.classList.add("unanswered");
  }

  #read() {
    return { name: this.#name.value.trim() || this.#name.placeholder, ...this.#inputs.read() };
  }

  #write(body) {
    this.#inputs.write(body);
    this.#name.value = body.name === this.#name.placeholder ? "" : (body.name ?? "");
  }

  async #ask(classify) {
    const before = this.#asked;
    this.#withdraw();
    this.#asked = undefined;
    await this.#explorer.go({ classify, ...(classify && { id: null }), tab: "classify" });
    // After a failure the earlier question is in the address again, and must not take the place of what is typed.
    if (this.#asked === undefined) this.#asked = before;
  }

  #build(overview, draft) {
    this.#inputs = inputsFor(overview);
    this.#write(draft);
    const submit = (event) => {
      event.preventDefault();
      this.#ask(JSON.stringify(this.#read()));
    };
    const clear = () => {
      this.#write({});
      this.#ask(null);
    };
    const actions = element(
      "div",
      { class: "actions" },
      element("button", { class: "primary" }, "Classify"),
      button("Clear", clear),
    );
    const form = element(
      "form",
      { submit, input: ({ target }) => target === this.#name || this.#withdraw() },
      this.#inputs.view,
      field("Call it", this.#name),
      actions,
    );
    fill(byId("classify"), form, this.#result);
  }
}
