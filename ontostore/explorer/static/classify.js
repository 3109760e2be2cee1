// The panel that classifies a new object and says why it lands where it does.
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
  problem,
  quiet,
  section,
  sizeOf,
} from "./elements.js";
import { inputsFor } from "./form.js";

const percent = (confidence) => `${Math.floor(100 * confidence)}%`;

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

const evidence = ({ named, like, words }) =>
  [
    named && `It has words of the name “${named}”.`,
    like.length > 0 && `It is like ${like.join("; ")}.`,
    words.length > 0 && `They share ${words.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");

function explanation(reference, answer) {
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
      conceptLinks(reference, all, ({ confidence }) => percent(confidence), evidence),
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
    listed("Words that counted", answer.words, (all) => chips(all.map(({ word }) => word), "objects")),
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
  #overview;
  #inputs;
  #asked;
  #answer;

  /** `classify(json)` asks for a new object to be shown, or none for null. */
  constructor(classify) {
    this.classify = classify;
  }

  /** `asked` is the JSON of the new object, and `answer` its classification or the refusal. */
  show(overview, asked, answer) {
    const isSameOntology = overview.name === this.#overview?.name;
    if (overview.reference !== this.#overview?.reference) this.#build(overview, isSameOntology ? this.#read() : {});
    if (asked !== this.#asked || !isSameOntology) this.#write(parsed(asked));
    if (answer !== this.#answer) {
      fill(
        this.#result,
        answer && (answer instanceof Error ? problem(answer) : explanation(overview.reference, answer)),
      );
      if (asked !== this.#asked) this.#result.firstChild?.scrollIntoView({ block: "nearest" });
    }
    [this.#overview, this.#asked, this.#answer] = [overview, asked, answer];
  }

  #read() {
    return { name: this.#name.value.trim() || this.#name.placeholder, ...this.#inputs.read() };
  }

  #write(body) {
    this.#inputs.write(body);
    this.#name.value = body.name === this.#name.placeholder ? "" : (body.name ?? "");
  }

  #build(overview, draft) {
    this.#inputs = inputsFor(overview);
    this.#write(draft);
    const submit = (event) => {
      event.preventDefault();
      fill(this.#result);
      this.#answer = undefined;
      this.classify(JSON.stringify(this.#read()));
    };
    const clear = () => {
      this.#write({});
      this.classify(null);
    };
    const actions = element(
      "div",
      { class: "actions" },
      element("button", { class: "primary" }, "Classify"),
      button("Clear", clear),
    );
    fill(
      byId("classify"),
      element("form", { submit }, this.#inputs.view, field("Call it", this.#name), actions),
      this.#result,
    );
  }
}
