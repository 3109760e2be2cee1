// The form that makes a new ontology by finding a hierarchy in a table.
import { cards, element, field, fill, option } from "../elements.js";
import { INPUTS } from "../names.js";
import { at } from "../server.js";
import { Columns } from "./columns.js";

const KINDS = [
  ["taxonomy", "Taxonomy", "A few dozen named concepts, each defined by a rule. Choose this to curate and publish."],
  ["approximate", "Approximate", "Groups of similar rows, with certain and possible members. Good for measurements."],
  ["lattice", "Lattice", "Every combination of attributes that occurs. It is exact, and often very large."],
  ["factors", "Factors", "The fewest concepts that account for every cross, such as the roles behind permissions."],
];

export const nameInput = (file) =>
  element("input", { value: file.name.replace(/(\.\w+)?(\.gz)?$/i, ""), required: true, maxlength: 200 });

export function building({ file, sender, roles, finish }) {
  const columns = new Columns({ sender, roles }, () => refresh(recognised));
  const name = nameInput(file);
  const [most, fewest] = ["it chooses", "any number"].map((placeholder) =>
    element("input", { placeholder, inputmode: "numeric", pattern: "\\s*\\d*\\s*" }),
  );
  const by = element("select", {}, option("", "it chooses"));
  // Each with the kinds that take it.
  const ownFields = new Map([
    [field(INPUTS.max_concepts, most), ["taxonomy", "approximate", "lattice"]],
    [field(INPUTS.by, by), ["taxonomy"]],
    [field(INPUTS.min_support, fewest), ["lattice"]],
  ]);
  const options = element("div", { class: "options" }, field(INPUTS.name, name), [...ownFields.keys()]);
  const given = (input) => (!input.closest("[hidden]") && input.value.trim()) || null;
  let kind;
  let recognised;

  async function refresh(latest) {
    recognised = latest;
    const reading = await columns.read(recognised.columns);
    if (!reading) return;
    const usable = reading.columns.filter(({ role }) => !["id", "label", "ignored"].includes(role));
    fill(
      by,
      option("", "it chooses"),
      usable.map((column) => option(column.name, column.name, by.value)),
    );
    sender.allow();
  }

  async function save(more) {
    const recipe = JSON.stringify({ ...columns.recipe, ...(given(by) && { taxonomy: { by: [by.value] } }) });
    const parameters = { name: name.value, kind, max_concepts: given(most), min_support: given(fewest), recipe };
    const answer = await sender.save(at("ontologies"), { ...parameters, ...more }, "Building", save);
    if (answer) finish(columns.news(answer), `Built “${name.value.trim()}”.`, { id: null });
    else options.scrollIntoView({ block: "center" }); // Most refusals are about one of these.
  }

  function chooseKind(chosen) {
    kind = chosen;
    for (const [view, kinds] of ownFields) view.hidden = !kinds.includes(kind);
  }

  chooseKind("taxonomy");
  const view = [columns.view, element("h3", {}, "What to make of it"), cards("Kind", KINDS, kind, chooseKind), options];
  return { verb: "Build", view, refresh, save };
}
