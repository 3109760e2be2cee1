// The form that stores a hierarchy that people made: SKOS, OWL, paths, or a table of concepts or of filed objects.
import { columnChoice, element, field, fill, quiet, select, suggestions } from "../elements.js";
import { INPUTS } from "../names.js";
import { at } from "../server.js";
import { Ticks } from "../ticks.js";
import { nameInput } from "./building.js";
import { Columns } from "./columns.js";

const ROWS = Object.entries({
  filed_in: "an object, with its category or path",
  parent: "a concept, with its parent",
  levels: "a concept, with a column for each level",
  plain: "a path, or a concept of an export",
});

function likelyRows({ parent, levels, filed_in: filedIn, columns }) {
  if (columns.length < 2 || columns.includes("stamp")) return "plain";
  return filedIn || !(parent || levels.length > 1) ? "filed_in" : parent ? "parent" : "levels";
}

export function importing({ file, sender, roles, finish, explorer, isForShown }) {
  const { ontologies, overview } = explorer.shown;
  const columns = new Columns({ sender, roles }, () => check());
  const name = nameInput(file);
  const options = element("div", { class: "options" });
  const text = (placeholder) => element("input", { placeholder, autocomplete: "off" });
  const [separator, base] = [text(">"), text("only if the file has such")];
  const form = select(Object.entries({ "": "whichever it has more of", skos: "SKOS concepts", owl: "OWL classes" }));
  const known = suggestions(
    name,
    ontologies.map((each) => each.name),
  );
  let recognised;
  let table; // the inputs for a table's columns
  if (isForShown) name.value = overview.name;

  function inputsFor({ columns: names, parent, levels, filed_in: filedIn }) {
    const ticks = new Ticks(INPUTS.levels, names);
    ticks.value = levels;
    return {
      rows: select(ROWS, likelyRows(recognised), { change: check }),
      filed_in: columnChoice(names, filedIn, "choose one …", { change: check, required: true }),
      parent: columnChoice(names, parent, "choose one …", { required: true }),
      id: columnChoice(names, null, "find out"),
      label: columnChoice(names, null, "find out"),
      levels: ticks,
    };
  }

  const way = () => (recognised.form === "table" ? table.rows.value : recognised.form);
  const given = (input) => (input.isConnected && input.value.trim()) || null;

  async function check() {
    const focused = document.activeElement;
    const steps = () => field(INPUTS.separator, separator);
    const fields = {
      rdf: () => [field(INPUTS.as, form), field(INPUTS.base_iri, base)],
      paths: steps,
      plain: () => null,
      filed_in: () => [field(INPUTS.filed_in, table.filed_in), steps()],
      parent: () => [
        field(INPUTS.parent, table.parent),
        field("Column of codes", table.id),
        field("Column of labels", table.label),
      ],
      levels: () => [field("Column of codes", table.id), table.levels.view],
    };
    fill(
      options,
      field(INPUTS.name, name, known),
      recognised.form === "table" && field("Each row is", table.rows),
      fields[way()](),
    );
    if (focused.isConnected) focused.focus();
    columns.view.hidden = way() !== "filed_in";
    if (columns.view.hidden) sender.clear();
    if (columns.view.hidden || (await columns.read(recognised.columns, given(table.filed_in)))) sender.allow();
  }

  function refresh(latest) {
    const isOther = String(latest.columns) !== String(recognised?.columns);
    recognised = latest;
    if (isOther) table = inputsFor(recognised);
    return check();
  }

  async function save(more) {
    const ignore = recognised.columns.filter((column) => roles.get(column) === "ignored");
    const ofConcepts = { id: given(table.id), label: given(table.label), ignore };
    const parameters = {
      name: name.value,
      kind: "import",
      recipe: JSON.stringify(way() === "filed_in" ? columns.recipe : ofConcepts),
      filed_in: given(table.filed_in),
      parent: given(table.parent),
      levels: way() === "levels" ? table.levels.value : null,
      separator: given(separator),
      as: given(form),
      base_iri: given(base),
    };
    const answer = await sender.save(at("ontologies"), { ...parameters, ...more }, "Importing", save);
    if (answer) finish(columns.news(answer), `Imported “${name.value.trim()}”.`, { id: null });
  }

  const about = quiet(
    "Its concepts are stored as they are, to edit, to file objects in and to publish. Under the name of one that was imported before, it is a later release, and your edits stay.",
  );
  return { verb: "Import", view: [about, options, columns.view], refresh, save };
}
