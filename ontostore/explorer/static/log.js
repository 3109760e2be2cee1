// The log: who changed what, in the whole ontology or in one concept.
import { deed, editRow } from "./changes.js";
import { undo } from "./edit/undoing.js";
import { button, counted, element, fill, folded, moment, quiet, rows } from "./elements.js";
import { ask, ontologyPath, withQuery } from "./server.js";

const PAGE = 20; // changes

export const changesOf = (reference, concept, offset) =>
  ask(withQuery(`${ontologyPath(reference)}/log`, { concept, offset, limit: PAGE }));

function entry(explorer, change, isWhole) {
  const { overview, isEditable } = explorer.shown;
  const { number, author, time, message, version, edits, edit_count: count } = change;
  const isFirst = change.made_version && version <= overview.versions[0];
  const canUndo = isEditable && change.traced && !change.tag && change.dropped.length === 0 && !isFirst;
  const facts = [`Change ${number}`, author, moment(time), `version ${version}`].filter(Boolean).join(" · ");
  const edited = (some) => rows(some.map((edit) => editRow(edit, overview.reference)));
  return element(
    "li",
    { class: "finding" },
    element(
      "div",
      { class: "head" },
      element("div", {}, element("b", {}, deed(change)), quiet(facts)),
      canUndo && button("Undo", () => undo(explorer, number), { "aria-label": `Undo change ${number}` }),
    ),
    message && element("p", {}, message),
    folded(edits, 5, edited),
    isWhole && count > edits.length && quiet(`It made ${counted(count, "edit")} in all.`),
  );
}

/** `first` is the first page of the changes, which are those of one `concept` if that is given. */
export function logList(explorer, first, concept) {
  const list = element("ul", { class: "findings" });
  const extend = async () => append(await changesOf(explorer.shown.overview.reference, concept, list.children.length));
  const more = button("Show earlier changes", extend, { class: "more" });

  function append(changes) {
    list.append(...changes.map((change) => entry(explorer, change, !concept)));
    more.hidden = changes.length < PAGE;
  }

  append(first);
  return first.length > 0 ? [list, more] : quiet("No change is on record.");
}

let isUnfolded = false; // It stays so from one concept to the next.

/** It is fetched only once it is unfolded. */
export function conceptHistory(explorer) {
  const { overview, page } = explorer.shown;
  const list = element("div");
  async function toggle({ target }) {
    isUnfolded = target.open;
    if (isUnfolded)
      fill(list, logList(explorer, await changesOf(overview.reference, page.concept.id), page.concept.id));
  }
  return element(
    "details",
    { class: "history", open: isUnfolded, toggle },
    element("summary", {}, "Its history"),
    list,
  );
}
