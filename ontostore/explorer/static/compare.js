// The panel that compares the shown version with another.
import { chips, conceptLinks, element, fill, paged, problem, quiet, section, sizeOf } from "./elements.js";
import { ask, ontologyPath, withQuery } from "./server.js";

function moveRow({ object, left, entered }) {
  const way = [left.length > 0 && `left ${left.join("; ")}`, entered.length > 0 && `entered ${entered.join("; ")}`];
  return element("li", {}, element("span", {}, object, element("span", { class: "quiet" }, ` ${way.filter(Boolean).join(", and ")}`)));
}

async function differences({ name, reference }, since) {
  const load = (offset) => ask(withQuery(`${ontologyPath(reference)}/diff`, { since, offset }));
  const { page, totals } = await load(0);
  const list = (key, heading, show) =>
    totals[key] > 0 &&
    section(heading, totals[key], paged(page[key], totals[key], async (offset) => (await load(offset)).page[key], show));
  const objects = (names) => chips(names, "objects");
  if (Object.values(totals).every((total) => total === 0)) return quiet("The two have the same concepts and members.");
  return [
    list("objects_added", "New objects", objects),
    list("objects_removed", "Objects that are gone", objects),
    list("added", "Added concepts", (concepts) => conceptLinks(reference, concepts)),
    list("removed", "Removed concepts", (concepts) => conceptLinks(`${name}@${since}`, concepts)),
    list("changed", "Changed concepts", (all) => conceptLinks(reference, all, (each) => `${sizeOf(each.was)} → ${sizeOf(each)}`)),
    list("moved", "Objects that moved", (moves) => element("ul", { class: "rows" }, moves.map(moveRow))),
  ];
}

/** `compare(since)` shows a comparison with that version, or none for null. */
export function comparePanel(overview, since, compare) {
  const others = overview.versions.filter((version) => version !== overview.version).toReversed();
  const made = quiet(
    `Version ${overview.version} was made on ${overview.created.slice(0, 10)}`,
    overview.message ? `: ${overview.message}` : ".",
  );
  if (others.length === 0) return [made, quiet("It is the only one. Each build or add makes another to compare.")];
  const choice = element(
    "select",
    { id: "since", change: ({ target }) => compare(target.value || null) },
    element("option", { value: "" }, "—"),
    others.map((version) => element("option", { value: version, selected: String(version) === since }, `version ${version}`)),
  );
  const result = element("div", { id: "differences" }, since && quiet("Comparing …"));
  if (since) differences(overview, since).catch(problem).then((shown) => fill(result, shown));
  return [made, element("div", { class: "field" }, element("label", { for: choice.id }, "Changes since"), choice), result];
}
