// What differs between two versions, or would after a change.
import { chips, conceptLinks, element, number, paged, rows, section, sizeOf } from "./elements.js";

const remarked = (name, remark) => element("span", {}, name, element("span", { class: "quiet" }, ` ${remark}`));

function moveRow({ object, left, entered }) {
  const way = [left.length > 0 && `left ${left.join("; ")}`, entered.length > 0 && `entered ${entered.join("; ")}`];
  return remarked(object, way.filter(Boolean).join(", and "));
}

function editRow({ label, field, lang, was, now }) {
  const [before, after] = [was, now].map((texts) => texts.map((text) => `“${text}”`).join(", "));
  const change = before && after ? `${after}, was ${before}` : after || `${before} taken away`;
  return remarked(label, `${field.replace("_", " ")}${lang && ` (${lang})`}: ${change}`);
}

function gainsAndLosses(change) {
  const part = (verb, count, names) =>
    count > 0 &&
    `${verb} ${names.join(", ")}${count > names.length ? ` and ${number(count - names.length)} more` : ""}`;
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
      paged(page[key], totals[key], load && (async (offset) => (await load(offset)).page[key]), show),
    );
  const objects = (names) => chips(names, "objects");
  const successors = new Map(page.replaced.map(({ id, successor }) => [id, `replaced by ${successor.label}`]));
  return [
    list("objects_added", "New objects", objects),
    list("objects_removed", "Objects that are gone", objects),
    list("objects_corrected", "Corrected objects", objects),
    list("added", "Added concepts", (concepts) => conceptLinks(later, concepts)),
    list("removed", "Removed concepts", (concepts) =>
      conceptLinks(earlier, concepts, sizeOf, ({ id }) => successors.get(id)),
    ),
    list("curated", "Edits", (edits) => rows(edits.map(editRow))),
    list("implied", "What follows for other concepts", (edits) => rows(edits.map(editRow))),
    list("changed", "Changed concepts", (all) =>
      conceptLinks(later, all, (each) => `${sizeOf(each.was)} → ${sizeOf(each)}`, gainsAndLosses),
    ),
    list("moved", "Objects that moved", (moves) => rows(moves.map(moveRow))),
  ];
}
