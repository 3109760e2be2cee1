// The dialog for a file that is dropped or chosen. It finds out what the file is for, and shows the form for that.
import { byId, cards, element, fill, modal } from "../elements.js";
import { PURPOSES } from "../names.js";
import { at } from "../server.js";
import { announce, report } from "../status.js";
import { building } from "./building.js";
import { changing } from "./changing.js";
import { importing } from "./importing.js";
import { Layout } from "./layout.js";
import { Sender } from "./sender.js";

// Each form has a `verb`, a `view`, `refresh(recognised)` to look at the file again, and `save()`.
const FORMS = { add: changing, update: changing, curate: changing, import: importing, build: building };

/** `overview` is the ontology that the file may change, if any. */
function purposesFor(overview) {
  const about = {
    add: overview && `Its rows are added to ${overview.name}.`,
    update: overview && !overview.awaits_rows && `The rows of ${overview.name} become those of this file.`,
    curate: overview && "It is the downloaded spreadsheet of concepts, or of matches.",
    import: "Store the concepts or categories that it has.",
    build: "Learn a new ontology from its rows.",
  };
  return Object.entries(about).flatMap(([key, text]) => (text ? [[key, PURPOSES[key], text]] : []));
}

/** `wanted` is "new" or "shown", if the user has said which ontology the file is for. */
function openDialog(explorer, file, wanted) {
  const { about, overview, isEditable } = explorer.shown;
  if (file.size > about.upload_bytes) {
    return report(
      `${file.name} is larger than ${about.upload_bytes / 2 ** 20} MiB, which is the limit for an upload. Use the command line for it.`,
    );
  }
  report();
  announce();
  const target = isEditable && wanted !== "new" ? overview : null;
  const layout = new Layout(recognise);
  const sender = new Sender(file, layout);
  const [choice, body] = [element("div"), element("div")];
  const forms = new Map(); // Each keeps what was typed in it.
  const roles = new Map(); // by column
  let recognised;
  let chosen; // by the user
  let form;

  function finish(...outcome) {
    dialog.close();
    explorer.saved(...outcome);
  }

  function show(purpose) {
    const isForShown =
      recognised.is_release || (wanted === "shown" && recognised.form === "paths" && overview.is_filed);
    if (!forms.has(purpose))
      forms.set(purpose, FORMS[purpose]({ file, sender, roles, finish, explorer, isForShown }, purpose));
    if (form !== forms.get(purpose)) fill(body, forms.get(purpose).view);
    form = forms.get(purpose);
    sender.rename(form.verb);
    return form.refresh(recognised);
  }

  function choose(purpose) {
    chosen = purpose;
    show(purpose);
  }

  async function recognise() {
    const answer = await sender.look(at("recognitions"), { beside: target?.name }, "Looking at the file", recognise);
    if (!answer) return;
    recognised = answer;
    layout.offerSheets(recognised);
    const isRdf = recognised.form === "rdf";
    const likely =
      wanted === "shown" && recognised.purpose === "build" && !overview.awaits_rows ? "update" : recognised.purpose;
    const purpose = (!isRdf && chosen) || likely;
    fill(choice, !isRdf && cards("Purpose", purposesFor(target), purpose, choose));
    await show(purpose);
  }

  function submit(event) {
    event.preventDefault();
    if (sender.isReady) form.save();
  }

  const dialog = modal(
    file.name,
    element("form", { submit, input: () => sender.edited() }, choice, layout.sheets, body, layout.details, sender.view),
  );
  dialog.classList.add("wide");
  dialog.addEventListener("close", sender.stop);
  recognise();
}

export function setUpFiles(explorer) {
  const picker = byId("file");
  let wanted;
  for (const [id, ontology] of Object.entries({ new: "new", choose: "new", update: "shown" })) {
    byId(id).addEventListener("click", () => {
      wanted = ontology;
      picker.click();
    });
  }
  picker.addEventListener("change", () => {
    openDialog(explorer, picker.files[0], wanted);
    picker.value = "";
  });

  const holdsFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", Boolean(explorer.shown.about?.edit));
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (!explorer.shown.about?.edit)
      return report("This server only reads. To upload a file, start it with `ontostore serve --edit`.");
    document.querySelector("dialog.wide")?.close();
    openDialog(explorer, event.dataTransfer.files[0]);
  });
}
