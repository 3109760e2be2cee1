// What differs between two versions, or would after a change.
import {
  chips,
  conceptLink,
  conceptLinks,
  counted,
  element,
  folded,
  number,
  paged,
  rows,
  section,
  sizeOf,
} from "./elements.js";

const remarked = (name, remark) => element("span", {}, name, element("span", { class: "quiet" }, ` ${remark}`));

function examples(names, count) {
  const first = names.slice(0, 12);
  return `${first.join(", ")}${count > first.length ? ` and ${number(count - first.length)} more` : ""}`;
}

function moveRow({ object, left, entered }) {
  const way = [left.length > 0 && `left ${left.join("; ")}`, entered.length > 0 && `entered ${entered.join("; ")}`];
  return remarked(object, way.filter(Boolean).join(", and "));
}

const FIELDS = { base_iri: "base IRI", lang: "language" };

function editText({ field, lang, was, now }) {
  const [before, after] = [was, now].map((texts) =>
    examples(
      texts.map((text) => `“${text}”`),
      texts.length,
    ),
  );
  const sides = (...verbs) =>
    [after && `${verbs[0]} ${after}`, before && `${verbs[1]} ${before}`].filter(Boolean).join("; ");
  if (field === "concept") return after ? "added" : "taken out";
  if (field === "objects") return sides("filed", "took out");
  if (field === "refused") return sides("refused for", "no longer refused for");
  const change = before && after ? `${after}, was ${before}` : after || `${before} taken away`;
  return `${FIELDS[field] ?? field.replaceAll("_", " ")}${lang && ` (${lang})`}: ${change}`;
}

export const editRow = (edit, reference) => remarked(conceptLink(reference, edit), editText(edit));

function gainsAndLosses(change) {
  const part = (verb, count, names) => count > 0 && `${verb} ${examples(names, count)}`;
  return [part("gained", change.gained, change.gained_examples), part("lost", change.lost, change.lost_examples)]
    .filter(Boolean)
    .join("; ");
}

export const isUnchanged = ({ totals }) => Object.values(totals).every((total) => total === 0);

/** Concepts link to the versions `earlier` and `later`, and `load(offset)` gives a further page. A preview has none of those. */
export function changeLists({ page, totals }, { earlier, later, load } = {}) {
  const list = (key, heading, show) =>
    totals[key] > 0 &&
    section(
      heading,
      totals[key],
      load
        ? paged(page[key], totals[key], async (offset) => (await load(offset)).page[key], show)
        : folded(page[key], 12, show, totals[key]),
    );
  const objects = (names) => chips(names, "objects");
  const edits = (all) => rows(all.map((edit) => editRow(edit, later)));
  const successors = new Map(page.replaced.map(({ id, successor }) => [id, `replaced by ${successor.label}`]));
  return [
    list("objects_added", "New objects", objects),
    list("objects_removed", "Objects that are gone", objects),
    list("objects_corrected", "Corrected objects", objects),
    list("added", "Added concepts", (concepts) => conceptLinks(later, concepts)),
    list("removed", "Removed concepts", (concepts) =>
      conceptLinks(earlier, concepts, sizeOf, ({ id }) => successors.get(id)),
    ),
    list("curated", "Edits", edits),
    list("implied", "What follows for other concepts", edits),
    list("changed", "Changed concepts", (all) =>
      conceptLinks(later, all, (each) => `${sizeOf(each.was)} → ${sizeOf(each)}`, gainsAndLosses),
    ),
    list("moved", "Objects that moved", (moves) => rows(moves.map(moveRow))),
  ];
}

/** Who would join and leave the concept that an edit is about. */
export function movements({ concept, joined, joined_count: joining, left, left_count: leaving }) {
  const names = (heading, some, count) =>
    count > 0 &&
    section(
      heading,
      count,
      folded(some, 12, (part) => chips(part, "objects"), count),
    );
  return [
    element(
      "p",
      { class: "outcome" },
      `It would have ${counted(concept.size, "member")}.`,
      joining + leaving === 0 && " No object would join or leave.",
    ),
    names("Would join", joined, joining),
    names("Would leave", left, leaving),
  ];
}

const DEEDS = {
  taxonomy: "Built a taxonomy",
  build: "Built a lattice",
  approximate: "Built an approximate ontology",
  factors: "Found the factors",
  import: "Imported a hierarchy",
  add: "Added objects",
  update: "Updated the rows",
  remove: "Removed objects",
  merge: "Merged two ontologies",
  revert: "Went back to an earlier version",
  undo: "Undid a change",
  curate: "Edited the concepts",
  drop: "Dropped versions",
  "curate add": "Added a concept",
  "curate edit": "Edited a concept",
  "curate move": "Moved a concept",
  "curate retire": "Retired a concept",
  "curate file": "Filed objects",
  "curate define": "Learnt rules",
  "curate import": "Applied edited concepts",
  "curate scheme": "Described the ontology",
};

/** What a change of the log, or the one that made a version, was. */
export function deed({ command, tag, undoes, file, edits = [] }) {
  if (tag) return `Released as “${tag}”`;
  if (undoes) return `Undid change ${undoes}`;
  if (command === "curate retire" && edits[0]?.now.length > 0) return "Brought a concept back";
  return `${DEEDS[command] ?? command}${file ? ` from ${file}` : ""}`;
}
