// What stands above the tree and the panels: the pickers, the title, and the buttons for the whole ontology.
import { describe, release } from "./edit/publishing.js";
import { revert } from "./edit/undoing.js";
import { button, byId, counted, element, fill, option, versionName } from "./elements.js";
import { place } from "./place.js";

const KINDS = { taxonomy: "A taxonomy", lattice: "A lattice", approximate: "An approximate ontology" };

export function showPickers({ ontologies = [], overview }) {
  fill(
    byId("ontology"),
    ontologies.map(({ name }) => option(name, name, overview.name)),
  );
  fill(
    byId("version"),
    overview?.versions.toReversed().map((each) => option(each, versionName(overview, each), overview.version)),
  );
}

function size({ kind, counts: { objects, concepts } }) {
  if (objects === 0) return `${KINDS[kind]} of ${counted(concepts, "concept")}, with no objects yet.`;
  return `${KINDS[kind]} of ${counted(objects, "object")}. It has ${counted(concepts, "concept")}.`;
}

export function showHeading(explorer) {
  const { about, overview, view, picture, isEditable, isMarked, place: here } = explorer.shown;
  const latest = overview.versions.at(-1);
  const tag = overview.tag && element("span", { class: "count" }, `release ${overview.tag}`);
  fill(byId("title"), overview.scheme.title ?? overview.name, tag);
  fill(byId("caption"), picture ? picture.caption.join(" ") : size(overview));
  for (const each of ["tree", "diagram"]) byId(`view-${each}`).ariaPressed = String(view === each);
  byId("nearby").hidden = !overview.drawn_whole;
  byId("nearby").disabled = !here.id && isMarked; // All marks are drawn, until a concept is chosen.
  byId("nearby").ariaPressed = String(Boolean(here.nearby));
  byId("stable").hidden = overview.kind !== "lattice" || isMarked;
  byId("stable").ariaPressed = String(Boolean(here.stable));
  for (const id of ["update", "describe"]) byId(id).hidden = !isEditable;
  byId("release").hidden = !isEditable || Boolean(overview.tag);
  fill(
    byId("older"),
    element("span", {}, `This is version ${overview.version}. The latest is version ${latest}.`),
    button("Show the latest", () => explorer.chooseVersion(latest)),
    about.edit && button("Go back to this version", () => revert(explorer)),
  ).hidden = overview.version === latest;
}

export function showEmpty({ edit, store }) {
  document.title = "ontostore";
  byId("drop-here").hidden = !edit;
  const command = element("code", {}, `ontostore taxonomy FILE --store ${store}`);
  fill(byId("how"), "Make an ontology with this command, and it appears here: ", command).hidden = edit;
}

export function setUpHeading(explorer) {
  const on = (id, event, listener) => byId(id).addEventListener(event, listener);
  on("ontology", "change", ({ target }) => explorer.visit(target.value));
  on("version", "change", ({ target }) => explorer.chooseVersion(target.value));
  on("nearby", "click", () => explorer.go({ nearby: place().nearby ? null : "yes", stable: null }));
  on("stable", "click", () => explorer.go({ stable: place().stable ? null : "yes", nearby: null }));
  for (const view of ["tree", "diagram"]) on(`view-${view}`, "click", () => explorer.go({ view }));
  on("describe", "click", () => describe(explorer));
  on("release", "click", () => release(explorer));
}
