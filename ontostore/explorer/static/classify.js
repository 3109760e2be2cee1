// The panel that classifies a new object and says why it lands where it does.
import { chips, conceptLinks, counted, element, fill, problem, quiet, section } from "./elements.js";
import { inputsFor } from "./form.js";
import { ask, ontologyPath, turns } from "./server.js";

function headline({ unknown, verdict, prediction, sure, concepts }) {
  if (prediction != null) {
    return [prediction, element("span", { class: sure ? "badge sure" : "badge" }, sure ? "sure" : "not sure")];
  }
  if (unknown) return "Unknown";
  if (verdict === "possible") return "No certain place below the top";
  return concepts.length === 1 ? concepts[0].label : `In ${concepts.length} most specific concepts`;
}

function because({ concepts, neighbours, unknown }) {
  if (unknown) return "";
  if (neighbours.length) return "Its nearest stored objects decide where it lands.";
  if (concepts.length === 0) return "";
  const those = concepts.length === 1 ? "this concept" : "these concepts";
  return `It has all the attributes of ${those}. Each concept below needs one that it lacks.`;
}

function neighbourRow({ name, label, distance }) {
  const away = distance != null && element("span", { class: "size" }, `distance ${Number(distance.toPrecision(2))}`);
  return element("li", {}, element("span", {}, name, label != null && ` · ${label}`), away);
}

function explanation(reference, answer) {
  const listed = (heading, items, show) => items.length > 0 && section(heading, items.length, show(items));
  const links = (concepts) => conceptLinks(reference, concepts);
  const attributes = (names) => chips(names, "attributes");
  const unseen = Object.entries(answer.unseen).map(([column, value]) => `${column}=${value}`);
  const { matching } = answer;
  return [
    element("div", { class: "verdict" }, element("h2", {}, headline(answer)), element("p", {}, `${because(answer)} ${answer.reason}`)),
    listed("Lands in", answer.concepts, links),
    listed("May be in", possibleOnly(answer), links),
    listed("Nearest stored objects", answer.neighbours, (all) => element("ul", { class: "rows" }, all.map(neighbourRow))),
    listed("Read as having", answer.attributes, attributes),
    listed("Lacks what every stored object has", answer.lacks, attributes),
    listed("Never seen before", unseen, (names) => chips(names, "objects")),
    matching &&
      section(
        "Stored objects that match",
        matching.size,
        Object.keys(matching.labels).length > 0 &&
          chips(Object.entries(matching.labels).map(([label, count]) => `${label}: ${count}`), "objects"),
        matching.size > 0 && [quiet("They have in common:"), attributes(matching.intent)],
      ),
    answer.left_out.length > 0 && quiet(`${counted(answer.left_out.length, "column")} left out: ${answer.left_out.join(", ")}`),
  ];
}

export const possibleOnly = ({ concepts, possible }) =>
  possible.filter(({ id }) => !concepts.some((concept) => concept.id === id));

/** `light(answer)` shows an answer in the diagram, or none for null. */
export function classifyPanel(overview, light) {
  const inputs = inputsFor(overview);
  const name = element("input", { id: "newcomer", placeholder: "new object", maxlength: 60 });
  const result = element("div", { id: "answer", "aria-live": "polite" });
  const takeTurn = turns();

  async function submit(event) {
    event.preventDefault();
    const isLatest = takeTurn();
    const body = { name: name.value.trim() || name.placeholder, ...inputs.read() };
    const answer = await ask(`${ontologyPath(overview.reference)}/classify`, body).catch((error) => error);
    if (!isLatest() || !result.isConnected) return;
    const failed = answer instanceof Error;
    fill(result, failed ? problem(answer) : explanation(overview.reference, answer));
    result.firstChild.scrollIntoView({ block: "nearest" });
    light(failed ? null : answer);
  }

  function reset() {
    takeTurn();
    fill(result);
    light(null);
  }

  const form = element(
    "form",
    { submit, reset },
    inputs.view,
    element("div", { class: "field" }, element("label", { for: name.id }, "Call it"), name),
    element("div", { class: "actions" }, element("button", { class: "primary" }, "Classify"), element("button", { type: "reset" }, "Clear")),
  );
  return [form, result];
}
