// The dialog for a file that is dropped or chosen: a new ontology, corrected rows, or an edited spreadsheet of concepts.
import { INPUTS, withInputs } from "./advice.js";
import { changeLists, isUnchanged } from "./changes.js";
import { Columns } from "./columns.js";
import { button, byId, element, field, fill, modal, notes, option, problem, quiet } from "./elements.js";
import { layoutInputs } from "./layout.js";
import { at, ontologyPath, signals, withQuery } from "./server.js";
import { announce, progress, report } from "./status.js";
import { upload } from "./writing.js";

const KINDS = [
  ["taxonomy", "Taxonomy", "A few dozen named concepts, each defined by a rule. Choose this to curate and publish."],
  ["approximate", "Approximate", "Groups of similar rows, with certain and possible members. Good for measurements."],
  ["lattice", "Lattice", "Every combination of attributes that occurs. It is exact, and often very large."],
];

const stemOf = (name) => name.replace(/(\.\w+)?(\.gz)?$/i, "");

function cards(group, choices, chosen, change) {
  const card = ([value, title, text]) =>
    element(
      "label",
      { class: "card" },
      element("input", { type: "radio", name: group, value, checked: value === chosen, change: () => change(value) }),
      element("b", {}, title),
      element("span", { class: "quiet" }, text),
    );
  return element("div", { class: "cards", role: "radiogroup", "aria-label": group }, choices.map(card));
}

/** The foot of a form: its button, and the progress or the failure of its one request at a time. */
class Sender {
  #status = element("div", { "aria-live": "polite" });

  constructor(verb, file, nextSignal) {
    Object.assign(this, { file, nextSignal });
    this.button = element("button", { class: "primary", disabled: true }, verb);
    this.view = element("div", { class: "saving" }, this.#status, element("div", { class: "actions" }, this.button));
  }

  /** The answer, or null once a failure has been shown or the request has been abandoned. */
  async send(path, parameters, step, whenSure) {
    const signal = this.nextSignal();
    const stop = () => {
      this.nextSignal();
      fill(this.#status, quiet("Stopped."));
      this.button.disabled = false;
    };
    const { view, update } = progress(step, stop);
    fill(this.#status, view);
    this.button.disabled = true;
    const answer = await upload(
      withQuery(path, { filename: this.file.name, ...parameters }),
      this.file,
      signal,
      update,
    ).catch((error) => error);
    if (signal.aborted) return null;
    this.button.disabled = false;
    if (answer instanceof Error) {
      const wayOn = answer.confirm && button("Do it anyway", whenSure);
      this.refuse(answer.confirm ?? answer.message, answer.options, wayOn);
      return null;
    }
    fill(this.#status);
    return { ...answer, notes: answer.notes.map((note) => withInputs(note, answer.options)) };
  }

  refuse(message, options, wayOn) {
    fill(this.#status, problem({ message: withInputs(message, options) }, wayOn));
  }
}

function building(file, nextSignal, finish) {
  const sender = new Sender("Build", file, nextSignal);
  const columns = new Columns(read);
  const name = element("input", { value: stemOf(file.name), required: true, maxlength: 200 });
  const [most, fewest] = ["it chooses", "any number"].map((placeholder) =>
    element("input", { placeholder, inputmode: "numeric", pattern: "\\s*\\d*\\s*" }),
  );
  const by = element("select", {}, option("", "it chooses"));
  const ownFields = { taxonomy: field(INPUTS.by, by), lattice: field(INPUTS.min_support, fewest) };
  let kind;
  let told = [];

  async function read() {
    const reading = await sender.send(
      at("readings"),
      { recipe: JSON.stringify(columns.recipe) },
      `Reading ${file.name}`,
    );
    if (!reading || reading.problem) columns.showFailure();
    if (!reading) return;
    if (reading.problem) sender.refuse(reading.problem, reading.options);
    sender.button.disabled = Boolean(reading.problem);
    columns.show(reading);
    told = reading.notes;
    const usable = reading.columns.filter(({ role }) => !["id", "label", "ignored"].includes(role));
    fill(
      by,
      option("", "it chooses"),
      usable.map((column) => option(column.name, column.name, by.value)),
    );
  }

  async function build(yes) {
    const recipe = { ...columns.recipe, ...(kind === "taxonomy" && by.value && { taxonomy: { by: [by.value] } }) };
    const parameters = {
      name: name.value,
      kind,
      max_concepts: most.value.trim() || null,
      min_support: (kind === "lattice" && fewest.value.trim()) || null,
      recipe: JSON.stringify(recipe),
      yes,
    };
    const answer = await sender.send(at("ontologies"), parameters, "Building", () => build(true));
    // This dialog has said how the table was read, as the notes that are set in two columns do.
    const isNews = (note) => !note.includes("  ") && !told.includes(note);
    if (answer) finish({ ...answer, notes: answer.notes.filter(isNews) }, `Built “${name.value.trim()}”.`);
    else options.scrollIntoView({ block: "center" }); // Most refusals are about one of these.
  }

  function chooseKind(chosen) {
    kind = chosen;
    for (const [owner, view] of Object.entries(ownFields)) view.hidden = owner !== kind;
  }

  chooseKind("taxonomy");
  read();
  const fields = [field(INPUTS.name, name), field(INPUTS.max_concepts, most), Object.values(ownFields)];
  const options = element("div", { class: "options" }, fields);
  const view = [
    element("h3", {}, "How it was read"),
    columns.view,
    element("h3", {}, "What to make of it"),
    cards("Kind", KINDS, kind, chooseKind),
    options,
    sender.view,
  ];
  return { view, save: build };
}

/** Rows and spreadsheets are both tried first, and saved only when the user has seen what they change. */
function changing(route, file, nextSignal, finish, { reference, kind, version }) {
  const path = `${ontologyPath(reference)}/${route}`;
  const sender = new Sender("Save these changes", file, nextSignal);
  const relearn = element("input", { type: "checkbox", change: preview });
  const result = element("div", { class: "preview" });
  const keys = ["header", "encoding", "fill_down", "pairs", "quotes", "skip_remarks", "merge_by"];
  const layout = route === "update" && layoutInputs(preview, keys);
  const parameters = () => layout && { relearn: relearn.checked, ...layout.values };

  async function preview() {
    fill(result);
    const answer = await sender.send(path, { ...parameters(), dry_run: true }, "Comparing");
    if (!answer) return;
    fill(
      result,
      element("h3", {}, "What would change"),
      notes(answer.notes),
      isUnchanged(answer.changes) ? quiet("Nothing would change.") : changeLists(answer.changes),
    );
  }

  async function save(yes) {
    const answer = await sender.send(path, { ...parameters(), yes: yes || null }, "Saving", () => save(true));
    if (!answer) return;
    if (answer.version !== version)
      finish(answer, `Saved as version ${answer.version}.`, { id: null, since: String(version), tab: "compare" });
    else
      finish(
        answer,
        route === "update" ? "The rows are the same as the stored ones, so there is no new version." : "Saved.",
      );
  }

  preview();
  const canRelearn = route === "update" && kind !== "lattice";
  const relearning =
    canRelearn &&
    element(
      "label",
      { class: "check" },
      relearn,
      `${INPUTS.relearn}. Those that have been curated stay as they are.`,
    );
  return { view: [relearning, layout.view, result, sender.view], save };
}

function likelyPurpose({ name }, overview) {
  if (name.startsWith(`${overview.name}-`) && /^\d+\b.*\.csv$/.test(name.slice(overview.name.length + 1)))
    return "import";
  return stemOf(name).startsWith(overview.name) || name === overview.file ? "update" : "build";
}

function openDialog(file, wanted, { about, overview, canUpdate }, saved) {
  if (file.size > about.upload_bytes) {
    return report(
      `${file.name} is larger than ${about.upload_bytes / 2 ** 20} MiB, which is the limit for an upload. Use the command line for it.`,
    );
  }
  report();
  announce();
  const nextSignal = signals();
  const body = element("div");
  let step;

  function finish(...outcome) {
    dialog.close();
    saved(...outcome);
  }

  function choose(purpose) {
    step =
      purpose === "build" ? building(file, nextSignal, finish) : changing(purpose, file, nextSignal, finish, overview);
    fill(body, step.view);
  }

  function submit(event) {
    event.preventDefault();
    step.save(false);
  }

  const likely = canUpdate && wanted !== "build" ? likelyPurpose(file, overview) : "build";
  const purpose = wanted === "update" && likely === "build" ? "update" : likely;
  const purposes = canUpdate &&
    wanted !== "build" && [
      ["update", "Corrected rows", `The rows of ${overview.name} become those of this file.`],
      ["import", "Edited concepts", "It is the downloaded spreadsheet of concepts, with changes."],
      ["build", "A new ontology", "It is a table of its own."],
    ];
  const dialog = modal(
    file.name,
    element("form", { submit }, purposes && cards("Purpose", purposes, purpose, choose), body),
  );
  dialog.classList.add("wide");
  dialog.addEventListener("close", nextSignal);
  choose(purpose);
}

/** `current()` gives what the explorer shows, and `saved(answer, sentence, place)` shows an outcome. */
export function setUpUploads(current, saved) {
  const picker = byId("file");
  let wanted;
  for (const [id, purpose] of Object.entries({ new: "build", choose: "build", update: "update" })) {
    byId(id).addEventListener("click", () => {
      wanted = purpose;
      picker.click();
    });
  }
  picker.addEventListener("change", () => {
    openDialog(picker.files[0], wanted, current(), saved);
    picker.value = "";
  });

  const holdsFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", Boolean(current().about?.edit));
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (!current().about?.edit)
      return report("This server only reads. To upload a table, start it with `ontostore serve --edit`.");
    document.querySelector("dialog")?.close();
    openDialog(event.dataTransfer.files[0], null, current(), saved);
  });
}
